"""Each of the runner's checks can fail."""

import pytest

from suite.runner import Runner

DISK = {"create": "storage", "name": "disk", "values": {"size": 1}}
UNTRUE = {
    "shows": {"size": 2},
    "offers": ["start"],
    "advertises": {"start": True},
    "linked_to": ["disk"],
    "cloud": {"machines": ["disk"]},
    "refused_with": [409],
}


@pytest.mark.cloud("sandbox")
@pytest.mark.parametrize("check", UNTRUE)
def test_an_untrue_check_fails(alice, adapter, check):
    with pytest.raises(AssertionError):
        Runner(alice, adapter).play([DISK | {check: UNTRUE[check]}])


def test_a_leftover_is_noticed(alice, adapter):
    def wasteful(call, proceed):
        adapter.cloud.add_volume()
        return proceed(call)

    adapter.proxy.add("CreateVolume", wasteful)
    with pytest.raises(AssertionError, match="left behind"):
        Runner(alice, adapter).play([DISK])
