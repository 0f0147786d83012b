"""The clouds that the suite runs on: each one's fixture, and its adapter."""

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
