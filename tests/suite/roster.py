"""The clouds that the suite runs on: each one's fixture, and its adapter.

A folder tests/clouds/NAME joins by having a `fixtures.py`, with a fixture NAME and its type as
ADAPTER.
"""

import importlib
from pathlib import Path

import pytest

from clouds.ec2_adapter import Ec2Adapter
from clouds.opennebula.adapter import OpenNebulaAdapter
from clouds.openstack.adapter import OpenStackAdapter
from clouds.sandbox_adapter import SandboxAdapter

FIXTURE_MODULES = {
    path.parent.name: importlib.import_module(f"clouds.{path.parent.name}.fixtures")
    for path in sorted(Path(__file__).parents[1].glob("clouds/*/fixtures.py"))
}

CLOUDS = {
    "sandbox": SandboxAdapter,
    "ec2": Ec2Adapter,
    "opennebula": OpenNebulaAdapter,
    "openstack": OpenStackAdapter,
} | {name: module.ADAPTER for name, module in FIXTURE_MODULES.items()}


def on_each_cloud(having=None):
    """Decorates a test, which then takes `cloud_name`, to run on the clouds with that feature."""
    clouds = [cloud for cloud, adapter in CLOUDS.items() if having not in adapter.lacks]
    cases = [pytest.param(cloud, marks=pytest.mark.cloud(cloud)) for cloud in clouds]
    return pytest.mark.parametrize("cloud_name", cases)
