"""The generic plugins, each case against a small server of its own."""

import contextlib

import pytest

from support.gateway import configuration, serving, write_configuration
from support.shelf import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def configure(server, tmp_path):
    def configured(mapping, **settings):
        folder = str(mapping.write(tmp_path / "shelf"))
        return configuration(shelf={"mapping": folder, "endpoint": f"{server.url}/v1"} | settings)

    return configured


@pytest.fixture
def connect(dragoman, configure, tmp_path):
    """Starts a gateway on a mapping and settings, and gives an admin's client."""
    with contextlib.ExitStack() as running:

        def start(mapping, **settings):
            gateway = serving(dragoman, configure(mapping, **settings), tmp_path)
            return running.enter_context(gateway).client("admin")

        yield start


@pytest.fixture
def complaint(cli, configure, tmp_path):
    """What `check` says against a mapping and settings."""

    def check(mapping, **settings):
        result = cli("check", "-c", write_configuration(tmp_path, configure(mapping, **settings)))
        assert result.returncode
        return result.stderr

    return check
