"""A list's calls grow with its pages, and not with its members."""

import pytest

from suite.roster import CLOUDS

FLEET = 200


@pytest.mark.parametrize(
    "cloud_name",
    [pytest.param(cloud, marks=pytest.mark.cloud(cloud)) for cloud in CLOUDS if cloud != "sandbox"],
)
def test_a_long_list_costs_calls_per_page(admin, adapter, cloud_name):
    admin.get("/-/")
    adapter.crowd(FLEET)
    for kind, length in {"compute": FLEET, "networkinterface": FLEET, "storagelink": 0}.items():
        adapter.proxy.calls.clear()
        assert len(set(admin.list(kind))) == length
        assert 0 < len(adapter.proxy.calls) <= 10, kind
