"""Durable creates: a gateway with its journal on disk, beside an SDK that keeps none."""

import contextlib
import sqlite3
import statistics
import subprocess
import time
import urllib.request

from clouds.ec2_adapter import ec2_provider
from clouds.fault_proxy import FaultProxy
from clouds.moto import X86_IMAGE, Moto
from contenders import HERE, ROUNDS, Sdk, Server, cpu_seconds
from support import gateway
from support.occi import category, native, size

CONCURRENCY = 64
COUNT = 4000


class Creator:
    """creator.c, answering from the files in `folder` for the length of a `with` block."""

    def __init__(self, folder, port):
        self.url = f"http://127.0.0.1:{port}"
        self._command = [folder / "creator", str(port), folder]
        build = ["cc", "-O2", "-o", folder / "creator", HERE / "creator.c", "-levent"]
        subprocess.run(build, check=True)

    def __enter__(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.PIPE, text=True)
        assert self._process.stdout.readline() == "ready\n", "the canned provider did not start"
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.communicate()

    def made(self):
        with urllib.request.urlopen(self.url) as reply:
            return int(reply.read())


def can_one_create(client, proxy, folder):
    """Writes moto's replies to one create, with blanks for its id and its stamp."""
    replies = {}

    def keep(call, proceed):
        replies[call.action] = proceed(call)
        return replies[call.action]

    client.get("/-/")
    proxy.add(".*", keep)
    machine = client.create("compute", size("t3-micro"))
    stamp = proxy.calls_to("RunInstances")[0]["ClientToken"]
    for action, reply in replies.items():
        text = reply.body.decode().replace(native(machine), "i-{id}").replace(stamp, "{stamp}")
        (folder / action).write_text(text)


def set_up(running, dragoman, folder):
    """Returns the provider, the gateway and the SDK. The catalog is moto's, at its full size."""
    with Moto(folder / "moto.log") as moto, FaultProxy(moto.url, moto.catalog) as proxy:
        provider = ec2_provider(proxy.url, moto.fresh_account().credentials)
        config = gateway.configuration(aws=provider | {"rate_limits": False})
        ours = running.enter_context(gateway.serving(dragoman, config, folder))
        alice = ours.client("alice")
        can_one_create(alice, proxy, folder)
    creator = running.enter_context(Creator(folder, proxy.server_port))
    assert alice.get(alice.create("compute", size("t3-micro")))["state"] == "active"
    headers = alice.headers | {"Content-Type": "text/plain"}
    body = f"{category('compute')}\n{size('t3-micro')}"
    load = Server(ours.process, f"{ours.url}/compute/", "created", CONCURRENCY, headers, body)
    arguments = (HERE / "create.js", creator.url, X86_IMAGE, str(CONCURRENCY))
    sdk = running.enter_context(Sdk("node", "--no-warnings", *arguments, folder=folder))
    return creator, load, sdk


def turn(contender, creator):
    """Creates per second, and CPU microseconds for each."""
    made, cpu, start = creator.made(), cpu_seconds(contender.process), time.monotonic()
    contender.work(COUNT)
    rate = COUNT / (time.monotonic() - start)
    assert creator.made() - made == COUNT, "each create must launch one machine"
    return rate, (cpu_seconds(contender.process) - cpu) / COUNT * 1e6


def journalled(folder):
    with contextlib.closing(sqlite3.connect(folder / "state/journal.sqlite3")) as journal:
        return journal.execute("SELECT count(*) FROM operations WHERE status='done'").fetchone()[0]


def measure(dragoman, folder):
    """The medians of turn(), for the gateway and for the SDK, after a round to warm up."""
    with contextlib.ExitStack() as running:
        creator, *contenders = set_up(running, dragoman, folder)
        before = journalled(folder)
        _, *rounds = ([turn(each, creator) for each in contenders] for _ in range(1 + ROUNDS))
        assert journalled(folder) - before == COUNT * (1 + ROUNDS)
        (folder / "dragoman.log").write_text("")  # or each audit line would be printed
    return [
        [statistics.median(figures) for figures in zip(*turns, strict=True)]
        for turns in zip(*rounds, strict=True)
    ]
