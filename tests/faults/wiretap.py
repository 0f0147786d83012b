"""Stands between a gateway and PostgreSQL, to catch the moment between a commit and its calls."""

import contextlib
import select
import socket
import socketserver
import tempfile
import threading

SOCKET = ".s.PGSQL.5432"
INTENT, COMMIT = b'"sending"', b"COMMIT;\0"


class Line(socketserver.BaseRequestHandler):
    def handle(self):
        self._said = b""  # since the last commit
        with socket.socket(socket.AF_UNIX) as database, contextlib.suppress(ConnectionError):
            database.connect(self.server.upstream)
            other_end = {self.request: database, database: self.request}
            while data := (speaker := select.select(other_end, [], [])[0][0]).recv(1 << 16):
                if speaker is self.request:
                    self._overhear(data)
                other_end[speaker].sendall(data)

    def _overhear(self, data):
        self._said += data
        if self._said.endswith(COMMIT):
            if INTENT in self._said:
                self.server.waves += 1
                self.server.on_wave()
            self._said = b""


class Wiretap(socketserver.ThreadingUnixStreamServer):
    """`waves` counts the commits that announce calls. `on_wave` runs as each is on its way."""

    daemon_threads = True

    def __init__(self, postgres):
        self._folder = tempfile.TemporaryDirectory()
        super().__init__(f"{self._folder.name}/{SOCKET}", Line)
        self._origin, self.upstream = str(postgres.folder), f"{postgres.folder}/{SOCKET}"
        self.waves, self.on_wave = 0, lambda: None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.1,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        self._folder.cleanup()

    def tapped(self, url):
        return url.replace(self._origin, self._folder.name)
