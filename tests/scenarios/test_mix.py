"""Random requests from several threads meet random faults. Whatever exists afterwards is listed."""

import contextlib
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from clouds.fault_proxy import Reply
from support.occi import Refusal, link, ssh_key

THREADS, REQUESTS = 4, 15
KINDS = ["compute", "storage", "network"]


def unreliable(dice):
    def fault(call, proceed):
        roll = dice.random()
        adds = not re.match("Describe|Delete|Terminate|Detach", call.action)
        if roll < 0.03:
            return Reply.error("RequestLimitExceeded", "Slow down.", 503)
        if roll < 0.08:
            proceed(call)
            return None
        if roll < 0.15 and adds:
            return Reply.error("InvalidParameterValue", "Refused by chance.")
        return proceed(call)

    return fault


def meddle(client, dice):
    def any_of(kind):
        return dice.choice(client.list(kind) or [f"/{kind}/aws_none"])

    deeds = [
        lambda: client.create("compute", *ssh_key()),
        lambda: client.create("compute", link(any_of("storage")), link(any_of("network"))),
        lambda: client.create("storage", size=1),
        lambda: client.create("network"),
        lambda: client.create("storagelink", source=any_of("compute"), target=any_of("storage")),
        lambda: client.create(
            "networkinterface", source=any_of("compute"), target=any_of("network")
        ),
        lambda: client.update(any_of("compute"), memory=dice.choice([1, 4]), title="changed"),
        lambda: client.act(any_of("compute"), dice.choice(["start", "stop", "restart"])),
        lambda: client.delete(any_of(dice.choice([*KINDS, "storagelink", "networkinterface"]))),
    ]
    for _ in range(REQUESTS):
        with contextlib.suppress(Refusal):
            dice.choice(deeds)()


@pytest.mark.parametrize("reply_within", [0, 5])
def test_nothing_is_orphaned(mapping, serve, cloud, proxy, reply_within):
    for file in mapping.glob("*.ttl"):
        file.write_text(re.sub(r"dg:settle \d+", "dg:settle 1", file.read_text()))
    before = cloud.inventory()
    gateway = serve(reply_within=reply_within)
    gateway.client("alice").list("compute")
    proxy.add(".*", unreliable(random.Random(0)))
    with ThreadPoolExecutor(THREADS) as pool:
        dice = [random.Random(seed) for seed in range(THREADS)]
        list(pool.map(lambda each: meddle(gateway.client("alice"), each), dice))
    proxy.heal()
    gateway.stop()
    assert cloud.inventory() != before

    alice = serve(reply_within=30).client("alice")
    for kind in KINDS:
        for entity in alice.list(kind):
            alice.delete(entity)
    assert cloud.inventory() == before
