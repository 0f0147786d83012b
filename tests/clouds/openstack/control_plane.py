"""A real OpenStack control plane on loopback, from Debian 12's packages (release Zed).

The API, policy, quota, scheduling and state-machine code is OpenStack's. Only the bottom layer is
pretence: no guest boots, no disk is made, no packet moves. Each service is one process with its
own SQLite files, so there is no database server, no broker and no need for root. The passwords
are fixed, and any local user can reach the ports.
"""

import contextlib
import os
import socket
import subprocess
import sys
import time

from clouds.openstack.api import Session
from clouds.openstack.layout import HOST, SERVICES, Layout
from clouds.openstack.seed import seed_identity, seed_resources
from clouds.openstack.settings import Settings
from support.places import CHECKOUT

START_WITHIN = 300  # seconds


class ControlPlane:
    """Runs in an empty folder for the length of a `with` block, which gets its auth URL."""

    def __init__(self, folder):
        self._layout = Layout(folder)
        self._processes = {}

    def __enter__(self):
        try:
            return self._start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        for process in self._processes.values():
            process.kill()  # the state is disposable
            process.wait()

    def _start(self):
        layout, auth_url = self._layout, self._layout.endpoint("keystone")
        Settings(layout).write()
        for service in SERVICES:
            self._processes[service] = self._spawn(service)
        self._await("keystone", "placement")
        seed_identity(Session(auth_url, "admin"), layout)
        layout.catalog_ready.touch()
        self._await(*SERVICES)
        seed_resources(Session(auth_url, "admin"))
        return auth_url

    def _spawn(self, service):
        folder = self._layout.folder
        environment = {  # a clean one keeps proxies and the caller's OS_* settings out
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "HOME": folder,
            "TMPDIR": folder,
            "PYTHONPATH": f"{CHECKOUT / 'tests'}:{folder}",
            "PYTHONWARNINGS": "ignore",
            "EVENTLET_NO_GREENDNS": "yes",
            "OPENBLAS_NUM_THREADS": "1",
        }
        with self._layout.log(service).open("w") as log:
            return subprocess.Popen(
                [sys.executable, "-u", "-m", "clouds.openstack.service", service, folder],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def _listens(self, service):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self._layout.ports[service])) == 0

    def _await(self, *services):
        deadline = time.monotonic() + START_WITHIN
        while late := [service for service in services if not self._listens(service)]:
            for service, process in self._processes.items():
                assert process.poll() is None, self._layout.log(service).read_text()[-4000:]
            assert time.monotonic() < deadline, f"no answer from {late} in {self._layout.folder}"
            time.sleep(0.1)


@contextlib.contextmanager
def operator(folder):
    """The admin of the control plane that the environment names, or else of a new one."""
    named = os.environ.get("DRAGOMAN_TEST_OPENSTACK")
    with contextlib.nullcontext(named) if named else ControlPlane(folder) as auth_url:
        yield Session(auth_url, "admin")
