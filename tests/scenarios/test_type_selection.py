"""Cores and memory select the smallest general-purpose type: by memory, then by cores."""

import re

import pytest

from clouds.moto import ARM_IMAGE, OWN_IMAGE, X86_IMAGE
from support.occi import image, mixin, refused, size


@pytest.mark.parametrize(
    ("cores", "gib", "expected_cores", "expected_mib"),
    [
        (1, 0.5, 1, 512),
        (2, 0.5, 2, 512),
        (1, 0.6, 1, 1024),  # t1.micro fits, but is of an old generation
        (2, 3, 2, 4096),
        (3, 1, 4, 16384),  # c5.xlarge is smaller, but made for computing
        (1, 9, 4, 16384),  # r5.large has fewer cores, but is made for memory
        (8, 32, 8, 32768),  # as has g4dn.2xlarge, with a GPU
        (96, 384, 96, 393216),  # as has m5.metal
    ],
)
def test_the_smallest_fitting_type(alice, cloud, cores, gib, expected_cores, expected_mib):
    vm = alice.create("compute", cores=cores, memory=gib)
    chosen = cloud.instance_type(vm)
    assert cloud.size(vm) == (expected_cores, expected_mib)
    assert alice.get(vm)["memory"] == expected_mib / 1024
    assert re.match(r"[tm]\d", chosen["InstanceType"])
    assert "x86_64" in chosen["ProcessorInfo"]["SupportedArchitectures"]
    assert not chosen["BareMetal"]
    assert "GpuInfo" not in chosen


def test_the_type_has_the_images_architecture(alice, cloud):
    vm = alice.create("compute", image("debian-12-arm"), cores=1, memory=1)
    instance = cloud.instance(vm)
    assert (instance["ImageId"], instance["InstanceType"]) == (ARM_IMAGE, "t4g.micro")
    alice.update(vm, memory=2)
    assert cloud.instance(vm)["InstanceType"] == "t4g.small"


def test_the_image_is_the_first_configured_unless_one_is_named(alice, cloud):
    own = mixin(OWN_IMAGE, "urn:dragoman:aws:os_tpl#")
    assert cloud.instance(alice.create("compute"))["ImageId"] == X86_IMAGE
    assert cloud.instance(alice.create("compute", own))["ImageId"] == OWN_IMAGE


def test_a_gpu_can_be_asked_for_by_name(alice, cloud):
    assert "GpuInfo" in cloud.instance_type(alice.create("compute", size("g4dn-xlarge")))


def test_the_catalog_is_the_providers(serve, cloud, proxy):
    nano = r"(<instanceType>t2\.nano<.*?<sizeInMiB>)512<"
    proxy.rewrite("DescribeInstanceTypes", nano, r"\g<1>768<")
    vm = serve().client("alice").create("compute", cores=1, memory=0.75)
    assert cloud.instance(vm)["InstanceType"] == "t2.nano"


def test_a_size_that_nothing_fits_is_refused(alice, proxy):
    with refused(400, "cores"):
        alice.create("compute", cores=5000, memory=1)
    with refused(400, "memory"):
        alice.create("compute", cores=1, memory=4096)  # only special-purpose types have as much
    assert proxy.changes() == []
