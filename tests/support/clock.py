"""Fixtures for gateways on a clock that the test moves."""

import contextlib
import tempfile
from pathlib import Path

import pytest

from support.gateway import Gateway, configuration, write_configuration
from support.spending import NEW_YEAR


class Clock:
    """It stands still at a number of minutes after New Year. January has 744 hours."""

    def __init__(self, folder):
        self.file = folder / "clock"
        self.set(0)

    def set(self, minutes):
        draft = self.file.with_suffix(".new")
        draft.write_text(str(NEW_YEAR.timestamp() + 60 * minutes))
        draft.replace(self.file)


@pytest.fixture
def clock(tmp_path):
    return Clock(tmp_path)


@pytest.fixture
def open_gateway(dragoman, clock, tmp_path):
    """Starts a gateway on that clock. Unless it is given a `folder`, it has a new one."""
    with contextlib.ExitStack() as running:

        def start(providers, folder=None, **settings):
            folder = folder or Path(tempfile.mkdtemp(dir=tmp_path))
            path = write_configuration(folder, configuration(**providers) | settings)
            env = {"DRAGOMAN_CLOCK_FILE": str(clock.file)}
            return running.enter_context(Gateway([dragoman, "serve", "-c", path], folder, env))

        yield start
