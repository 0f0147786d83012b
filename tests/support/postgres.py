"""A PostgreSQL server on a private socket, and fixtures for gateways that share it."""

import contextlib
import itertools
import selectors
import signal
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest

from support.gateway import serving
from support.waiting import PATIENCE, eventually


class Postgres:
    def __init__(self, folder):
        self.folder = folder
        self._names = (f"test_{number}" for number in itertools.count())

    def url(self, database, user="dragoman"):
        return f"postgresql://{user}@/{database}?host={self.folder}&port=5432"

    def start(self):
        """The server ends with the thread that starts it."""
        self._process = subprocess.Popen([Path(__file__).with_suffix(".sh"), self.folder])
        eventually(self._is_ready)

    def _is_ready(self):
        assert self._process.poll() is None, (self.folder / "log").read_text()
        return not subprocess.run(["pg_isready", "-qd", self.url("postgres", "admin")]).returncode

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait(PATIENCE)

    @contextlib.contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def fresh_database(self):
        """Its URL, for an owner who is no superuser."""
        name = next(self._names)
        sql(self.url("postgres", "admin"), f"CREATE DATABASE {name} OWNER dragoman")
        return self.url(name)


def sql(url, statements):
    """The rows, each as one line with `|` between its columns."""
    command = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", url]
    result = subprocess.run(command, input=statements, text=True, capture_output=True)
    assert not result.returncode, result.stderr
    return result.stdout.splitlines()


@contextlib.contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(folder))
        server.start()
        try:
            sql(server.url("postgres", "admin"), "CREATE ROLE dragoman LOGIN")
            yield server
        finally:
            server.stop()


@contextlib.contextmanager
def relay(postgres, interfere):
    """A folder whose socket leads to the server. `interfere(message)` sees what a gateway sends,
    and if it is true, the server's answer is withheld and the connection is cut."""

    def carry(client):
        with client, socket.socket(socket.AF_UNIX) as server, selectors.DefaultSelector() as both:
            server.connect(f"{postgres.folder}/.s.PGSQL.5432")
            both.register(client, selectors.EVENT_READ, server)
            both.register(server, selectors.EVENT_READ, client)
            while message := (ready := both.select()[0][0]).fileobj.recv(1 << 20):
                is_cut = ready.data is server and interfere(message)
                ready.data.sendall(message)
                if is_cut:
                    server.recv(1)
                    return

    def accept(listener):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=carry, args=listener.accept()[:1], daemon=True).start()

    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/.s.PGSQL.5432")
        listener.listen()
        threading.Thread(target=accept, args=[listener], daemon=True).start()
        yield folder
        listener.shutdown(socket.SHUT_RDWR)


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def database(postgres):
    """The URL of an empty database."""
    return postgres.fresh_database()


@pytest.fixture
def join(dragoman, config, database, proxy, tmp_path):
    """As `serve`, but each gateway has a folder of its own, and all have `database`."""
    with contextlib.ExitStack() as running:

        def start(**settings):
            folder = Path(tempfile.mkdtemp(dir=tmp_path))
            shared = config | {"state": database} | settings
            return running.enter_context(serving(dragoman, shared, folder))

        yield start
        if proxy:
            proxy.heal()
