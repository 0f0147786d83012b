"""A request with an Idempotency-Key is carried out once."""

import contextlib
import http.client
from urllib.parse import urlsplit

import pytest

from support.occi import attribute, category, refused
from support.operations import HEADER, Operations, crash_at, meanwhile, settle_in, with_key
from support.waiting import PATIENCE, eventually


@contextlib.contextmanager
def sent(client, path, *lines):
    """The connection of a POST that has been sent, and whose reply has not been read."""
    connection = http.client.HTTPConnection(urlsplit(client.url).netloc, timeout=PATIENCE)
    with contextlib.closing(connection):
        connection.request("POST", path, "\n".join(lines), client.headers)
        yield connection


@pytest.mark.cloud("sandbox")
def test_a_repeat_gets_the_first_reply(gateway, alice):
    def post(client, key, path, *lines):
        return with_key(client, key).request("POST", path, *lines)

    first, again = [post(alice, "make", "/compute/", category("compute")) for _ in range(2)]
    assert (again.status, again.text, again.headers[HEADER]) == (
        201,
        first.text,
        first.headers[HEADER],
    )
    assert [each.headers["Idempotent-Replayed"] for each in (first, again)] == [None, "true"]
    [vm] = alice.list("compute")

    assert with_key(alice, "name").update(vm, title="old")["title"] == "old"
    alice.update(vm, title="new")
    assert with_key(alice, "name").update(vm, title="old")["title"] == "old"
    assert alice.get(vm)["title"] == "new"

    for _ in range(2):
        with_key(alice, "remove").delete(vm)
    assert with_key(alice, "make").create("compute") == vm
    assert alice.list("compute") == []
    assert with_key(gateway.client("bob"), "make").create("compute") != vm


@pytest.mark.cloud("sandbox")
def test_a_key_serves_one_request(alice):
    keyed = with_key(alice, "one")
    assert keyed.plan("POST", "/storage/", category("storage"), size=2)
    volume = keyed.create("storage", size=1)
    for other in (lambda: keyed.create("storage", size=2), lambda: keyed.delete(volume)):
        with refused(422, "another request"):
            other()
    for key in ("", "k" * 256):
        with refused(400, "Idempotency-Key"):
            with_key(alice, key).create("storage", size=1)
    assert keyed.list("storage") == [volume]


def test_a_repeat_waits_for_the_first_and_outlasts_a_restart(serve, cloud, proxy):
    gateway = serve()
    alice = with_key(gateway.client("alice"), "one")
    gate = proxy.gate("RunInstances")
    with meanwhile(alice.create, "compute") as first, meanwhile(alice.create, "compute") as second:
        gate.await_call()
        with refused(422):
            alice.create("compute", title="other")
        gate.open()
    gateway.stop()
    gateway = serve()
    third = with_key(gateway.client("alice"), "one").request(
        "POST", "/compute/", category("compute")
    )
    assert first.result() == second.result()
    assert third.headers["Location"] == gateway.url + first.result()
    assert proxy.changes() == ["RunInstances"]


def test_a_repeat_of_a_delete_under_way_does_not_miss_its_entity(admin, cloud, proxy):
    vm = cloud.launch()
    gate = proxy.gate("TerminateInstances")
    with meanwhile(with_key(admin, "one").delete, vm) as first:
        gate.await_call()
        with meanwhile(with_key(admin, "one").delete, vm) as second:
            assert admin.list("compute") == []
            gate.open()
    assert first.result().headers[HEADER] == second.result().headers[HEADER]


@pytest.mark.parametrize("reply_within", [0, 90])
def test_a_repeat_meets_the_operation_that_a_crash_interrupted(
    mapping, serve, cloud, proxy, reply_within
):
    settle_in(mapping, 0.5)
    first = serve()
    alice = with_key(first.client("alice"), "one")
    crash_at(first, proxy, "RunInstances", lambda: alice.create("compute"), False)
    gate = proxy.gate("RunInstances")
    if reply_within:
        gate.open()
    alice = with_key(serve(reply_within=reply_within).client("alice"), "one")
    vm = alice.create("compute")
    gate.open()
    eventually(lambda: alice.get(vm)["state"] == "active")
    assert (alice.list("compute"), len(cloud.machines()), len(Operations(alice).list())) == (
        [vm],
        1,
        1,
    )


def test_only_a_failure_that_is_worth_it_is_tried_anew(alice, proxy):
    proxy.refuse("CreateVolume", "InvalidParameterValue", "For good.", times=1)
    for _ in range(2):
        with refused(400, "For good."):
            with_key(alice, "bad").create("storage", size=1)
    proxy.refuse("CreateVolume", "InsufficientVolumeCapacity", times=1)
    with refused(503):
        with_key(alice, "unlucky").create("storage", size=1)
    assert [with_key(alice, "unlucky").create("storage", size=1)] == alice.list("storage")


@pytest.mark.parametrize(
    ("code", "status"), [("UnauthorizedOperation", 403), ("InsufficientVolumeCapacity", 503)]
)
def test_a_waiting_repeat_does_not_do_what_the_first_was_refused(alice, proxy, code, status):
    keyed = with_key(alice, "one")
    proxy.refuse("CreateVolume", code, times=1)
    gate = proxy.gate("CreateVolume", times=1)
    with meanwhile(keyed.create, "storage", size=1) as first:
        gate.await_call()
        with sent(
            keyed, "/storage/", category("storage"), attribute("occi.storage.size", 1)
        ) as repeat:
            with refused(422):  # a later request, which goes through the same queues
                keyed.create("storage", size=2)
            alice.list("storage")
            gate.open()
            assert repeat.getresponse().status == first.exception().reply.status == status
    assert proxy.changes() == ["CreateVolume"]


def test_a_repeat_follows_the_first_to_the_next_provider(config, serve, proxy):
    config["providers"]["aws"]["billed"] = False
    config["providers"]["spare"] = {"mapping": "sandbox"}
    proxy.refuse("CreateVolume", "VolumeLimitExceeded", times=1)
    gate = proxy.gate("CreateVolume")
    alice = with_key(serve().client("alice"), "one")
    with (
        meanwhile(alice.create, "storage", size=1) as first,
        meanwhile(alice.create, "storage", size=1) as second,
    ):
        gate.await_call()
        gate.open()
    assert [first.result()] == [second.result()] == alice.list("storage")
    assert first.result().startswith("/storage/spare_")
