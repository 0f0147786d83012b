"""A create goes to the provider that it names, or else to the first that can serve it."""

import pytest

from clouds.moto import ARM_IMAGE, X86_IMAGE
from support.occi import image, provider, refused, ssh_key


@pytest.fixture
def config(config):
    """Two providers, of which only the second has an image for arm64."""
    aws = config["providers"]["aws"]
    config["providers"] = {"first": aws | {"images": {"debian-12": X86_IMAGE}}, "second": aws}
    config["users"]["bob"]["providers"] = ["second"]
    return config


def test_the_first_that_can_serve(alice, cloud):
    assert alice.create("compute", image("debian-12")).startswith("/compute/first_")
    vm = alice.create("compute", image("debian-12-arm"))
    assert vm.startswith("/compute/second_")
    assert cloud.instance(vm)["ImageId"] == ARM_IMAGE
    assert len(cloud.machines()) == 2


def test_a_mixin_pins_a_create_and_filters_a_list(alice):
    pinned = alice.create("storage", provider("second"), size=1)
    free = alice.create("storage", size=1)
    assert pinned.startswith("/storage/second_")
    assert set(alice.list("storage")) == {pinned, free}
    assert alice.list("storage", matching=provider("second")) == [pinned]


def test_a_pinned_create_goes_nowhere_else(alice, proxy):
    with refused(404, "debian-12-arm"):
        alice.create("compute", provider("first"), image("debian-12-arm"))
    assert proxy.changes() == []


def test_a_user_is_kept_to_their_providers(gateway):
    bob = gateway.client("bob")
    assert bob.create("storage", size=1).startswith("/storage/second_")
    assert "urn:dragoman:provider#first" not in bob.get("/-/").categories
    with refused(404, "first"):
        bob.create("storage", provider("first"), size=1)


def test_a_create_moves_on_after_a_clean_undo(alice, proxy):
    proxy.refuse("RunInstances", "InsufficientInstanceCapacity", status=500, times=1)
    assert alice.create("compute", *ssh_key()).startswith("/compute/second_")
