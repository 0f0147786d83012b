"""The clouds that the suite runs on: each one's fixture, and its adapter."""

import pytest

from clouds.ec2_adapter import Ec2Adapter
from clouds.opennebula.adapter import OpenNebulaAdapter
from clouds.openstack.adapter import OpenStackAdapter
from clouds.sandbox_adapter import SandboxAdapter

CLOUDS = {
    "sandbox": SandboxAdapter,
    "ec2": Ec2Adapter,
    "opennebula": OpenNebulaAdapter,
    "openstack": OpenStackAdapter,
}


def on_each_cloud(having=None):
    """Decorates a test, which then takes `cloud_name`, to run on the clouds with that feature."""
    clouds = [cloud for cloud, adapter in CLOUDS.items() if having not in adapter.lacks]
    cases = [pytest.param(cloud, marks=pytest.mark.cloud(cloud)) for cloud in clouds]
    return pytest.mark.parametrize("cloud_name", cases)
