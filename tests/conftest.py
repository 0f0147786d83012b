"""Fixtures. Every test gets a fresh account on a cloud, and gateways of its own.

The cloud is EC2, unless the test has a mark such as `pytest.mark.cloud("openstack")`.
"""

import contextlib
import os
import shutil
from pathlib import Path

import pytest

from clouds.ec2_adapter import Ec2Adapter
from clouds.ec2_strictness import enforce_states
from clouds.fault_proxy import FaultProxy
from clouds.moto import Moto, shut_out_real_accounts
from clouds.opennebula.account import open_account
from clouds.opennebula.adapter import OpenNebulaAdapter
from clouds.opennebula.proxy import OpenNebulaProxy
from clouds.openstack.adapter import OpenStackAdapter
from clouds.openstack.control_plane import operator
from clouds.openstack.project import Project
from clouds.openstack.proxy import OpenStackProxy
from clouds.sandbox_adapter import SandboxAdapter
from suite.roster import FIXTURE_MODULES
from support import postgres
from support.gateway import Gateway, configuration, run, serving
from support.places import CHECKOUT

pytest.register_assert_rewrite("suite.runner")


def pytest_configure(config):
    shut_out_real_accounts()
    for module in (postgres, *FIXTURE_MODULES.values()):
        config.pluginmanager.register(module)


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


@pytest.fixture(scope="session")
def openstack_operator(tmp_path_factory):
    with operator(tmp_path_factory.mktemp("openstack")) as admin:
        yield admin


@pytest.fixture
def sandbox(request):
    return SandboxAdapter(lambda: request.getfixturevalue("admin"))


@pytest.fixture
def ec2(moto):
    account = moto.fresh_account()
    with FaultProxy(moto.url, moto.catalog) as proxy:
        enforce_states(proxy, account)
        yield Ec2Adapter(account, proxy)


@pytest.fixture
def openstack(openstack_operator):
    project = Project(openstack_operator)
    with OpenStackProxy(project.endpoints) as proxy:
        yield OpenStackAdapter(project, proxy)


@pytest.fixture
def opennebula():
    with open_account() as account, OpenNebulaProxy(account.url) as proxy:
        yield OpenNebulaAdapter(account, proxy)


@pytest.fixture
def adapter(request):
    """The clouds.adapter.Adapter that the fixture named by the test's mark gives."""
    mark = request.node.get_closest_marker("cloud")
    return request.getfixturevalue(mark.args[0] if mark else "ec2")


@pytest.fixture
def cloud(adapter):
    """The account, asked directly."""
    return adapter.cloud


@pytest.fixture
def proxy(adapter):
    """What stands between the gateway and the account."""
    return adapter.proxy


@pytest.fixture
def config(adapter):
    """The configuration that `serve` uses. A test may change it first."""
    return configuration(**{adapter.name: adapter.provider})


@pytest.fixture
def mapping(adapter, config, tmp_path):
    """A copy of the mapping's folder for a test to edit, which `config` then names."""
    settings = config["providers"][adapter.name]
    folder = f"mappings/{settings['mapping']}"
    settings["mapping"] = str(shutil.copytree(CHECKOUT / folder, tmp_path / folder))
    return tmp_path / folder


@pytest.fixture
def cli(dragoman, tmp_path):
    """Runs the program to its end."""
    return lambda *arguments: run([dragoman, *arguments], tmp_path)


@pytest.fixture
def serve(dragoman, config, proxy, tmp_path):
    """Starts a gateway on `config`, with any top-level settings that are given."""
    with contextlib.ExitStack() as running:

        def start(**settings):
            return running.enter_context(serving(dragoman, config | settings, tmp_path))

        yield start
        if proxy:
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
