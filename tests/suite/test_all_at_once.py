"""One gateway in front of every cloud."""

import threading

import pytest

from suite.roster import CLOUDS
from support.gateway import configuration
from support.occi import provider, refused

REMOTE = [cloud for cloud in CLOUDS if cloud != "sandbox"]
# An outage is met by a cloud's plugin, and these share theirs with Hetzner.
TO_FAIL = [cloud for cloud in REMOTE if cloud not in ("elastichosts", "rackspace")]


@pytest.fixture
def adapters(request):
    return {cloud: request.getfixturevalue(cloud) for cloud in CLOUDS}


@pytest.fixture
def config(adapters):
    return configuration(**{each.name: each.provider for each in adapters.values()})


def one_machine_on_each(client, adapters):
    return {
        cloud: client.create("compute", provider(adapter.name), title=cloud)
        for cloud, adapter in adapters.items()
    }


def test_a_list_asks_the_clouds_in_parallel(alice, adapters):
    machines = one_machine_on_each(alice, adapters)
    everyone_asked = threading.Barrier(len(REMOTE), timeout=10)

    def answer_once_all_are_asked(call, proceed):
        everyone_asked.wait()
        return proceed(call)

    for cloud in REMOTE:
        adapters[cloud].proxy.add(".*", answer_once_all_are_asked, times=1)
    assert sorted(alice.list("compute")) == sorted(machines.values())
    assert not everyone_asked.broken
    for cloud, vm in machines.items():
        assert adapters[cloud].compute(vm)["state"] == "running"
        assert alice.get(vm)["title"] == cloud


@pytest.mark.parametrize("down", TO_FAIL)
def test_a_cloud_that_goes_down_takes_no_other_with_it(alice, adapters, down):
    machines = one_machine_on_each(alice, adapters)
    catalog = alice.get("/-/").categories
    adapters[down].proxy.go_away()

    with refused(503, adapters[down].name):
        alice.list("compute")
    assert alice.get("/-/").categories == catalog
    del machines[down]
    for cloud, vm in machines.items():
        assert alice.list("compute", matching=provider(adapters[cloud].name)) == [vm]
        assert alice.get(vm)["title"] == cloud
        alice.delete(vm)


@pytest.mark.parametrize("down", TO_FAIL)
def test_a_cloud_that_was_never_up_keeps_no_other_from_serving(request, adapters, down):
    absent = adapters[down]
    absent.proxy.go_away()
    alice = request.getfixturevalue("alice")  # the gateway starts only now
    del adapters[down]

    catalog = alice.get("/-/").categories
    for adapter in adapters.values():
        assert any(term.startswith(f"urn:dragoman:{adapter.name}:") for term in catalog)
    with refused(503, absent.name):
        alice.list("storage")
    for adapter in adapters.values():
        disk = alice.create("storage", provider(adapter.name), size=1)
        assert adapter.storage(disk)["size"] == adapter.volume_unit
