"""Runs a control plane until it is interrupted, for several runs of the tests to share."""

import contextlib
import signal
import tempfile

from clouds.openstack.control_plane import ControlPlane

signal.signal(signal.SIGTERM, signal.default_int_handler)
with (
    contextlib.suppress(KeyboardInterrupt),
    tempfile.TemporaryDirectory(prefix="openstack-") as folder,
    ControlPlane(folder) as auth_url,
):
    print(f"export DRAGOMAN_TEST_OPENSTACK={auth_url}  # logs are in {folder}", flush=True)
    signal.pause()
