"""Fixtures. Every test gets an empty EC2 account, and gateways of its own."""

import contextlib
import os
import shutil
from pathlib import Path

import pytest

from clouds.ec2_strictness import enforce_states
from clouds.fault_proxy import FaultProxy
from clouds.moto import Moto, shut_out_real_accounts
from support.gateway import Gateway, configuration, ec2_provider, run, write_configuration
from support.places import CHECKOUT


def pytest_configure():
    shut_out_real_accounts()


@pytest.fixture(scope="session")
def dragoman():
    """The path of the program under test."""
    if not os.environ.get("DRAGOMAN"):
        pytest.exit("Set DRAGOMAN to the program under test, or run scripts/test.", 2)
    return Path(os.environ["DRAGOMAN"]).absolute()


@pytest.fixture(scope="session")
def prefix(dragoman):
    """Where the program is installed."""
    if not (dragoman.parents[1] / "include/dragoman/plugin.h").exists():
        pytest.skip("DRAGOMAN is not an installed program")
    return dragoman.parents[1]


@pytest.fixture(scope="session")
def moto(tmp_path_factory):
    with Moto(tmp_path_factory.mktemp("moto") / "log") as server:
        yield server


@pytest.fixture
def cloud(moto):
    """An empty account, asked directly."""
    return moto.fresh_account()


@pytest.fixture
def proxy(moto, cloud):
    """What stands between the gateway and the account."""
    with FaultProxy(moto.url, moto.catalog) as between:
        enforce_states(between, cloud)
        yield between


@pytest.fixture
def config(cloud, proxy):
    """The configuration that `serve` uses. A test may change it first."""
    return configuration(aws=ec2_provider(proxy.url, cloud.credentials))


@pytest.fixture
def mapping(config, tmp_path):
    """A copy of the EC2 mapping's folder for a test to edit, which `config` then names."""
    shutil.copytree(CHECKOUT / "wsdl", tmp_path / "wsdl")
    copy = shutil.copytree(CHECKOUT / "mappings/ec2", tmp_path / "mappings/ec2")
    config["providers"]["aws"]["mapping"] = str(copy)
    return copy


@pytest.fixture
def cli(dragoman, tmp_path):
    """Runs the program to its end."""
    return lambda *arguments: run([dragoman, *arguments], tmp_path)


@pytest.fixture
def serve(dragoman, config, proxy, tmp_path):
    """Starts a gateway on `config`, with any top-level settings that are given."""
    with contextlib.ExitStack() as running:

        def start(**settings):
            path = write_configuration(tmp_path, config | settings)
            return running.enter_context(Gateway([dragoman, "serve", "-c", path], tmp_path))

        yield start
        proxy.heal()


@pytest.fixture
def gateway(serve):
    return serve()


@pytest.fixture
def alice(gateway):
    """A user with the role `write`."""
    return gateway.client("alice")


@pytest.fixture
def admin(gateway):
    return gateway.client("admin")


@pytest.fixture
def demo(dragoman, tmp_path):
    """A client of the sandbox clouds."""
    with Gateway([dragoman, "serve", "--demo", "--listen", "127.0.0.1:0"], tmp_path) as running:
        yield running.client()
