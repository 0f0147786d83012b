"""nginx in its two parts: as EC2 with one canned reply, and as a plain proxy."""

import contextlib
import socket
import subprocess
import urllib.request

from support.waiting import eventually

CONFIGURATION = """
daemon off;
master_process off;
pid pid;
events {}
http {
    access_log off;
    keepalive_requests 1000000000;
    keepalive_timeout 1h;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    scgi_temp_path temp; uwsgi_temp_path temp;
    %(upstream)s
    server {
        listen 127.0.0.1:%(port)d;
        %(locations)s
    }
}
"""

# A file answers only GET; error_page turns a POST into one.
CANNED = """
root .;
default_type text/xml;
sendfile on;
tcp_nopush on;
location = /status { stub_status; }
location = /reply { }
location = / {
    proxy_set_header Host $http_host;
    if (-f $document_root/detour) { proxy_pass %s; }
    error_page 405 =200 /reply;
    if (!-f $document_root/detour) { return 405; }
}
"""

PROXY = """
location / {
    proxy_pass http://ec2;
    proxy_http_version 1.1;
    proxy_set_header Connection "";
}
"""
KEEP_ALIVE = "upstream ec2 { server 127.0.0.1:%d; keepalive 32; keepalive_requests 1000000000; }"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Nginx:
    """One process, running in a new `folder` for the length of a `with` block."""

    def __init__(self, folder, locations, upstream=""):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        folder.mkdir()
        parts = {"port": self.port, "locations": locations, "upstream": upstream}
        (folder / "nginx.conf").write_text(CONFIGURATION % parts)

    def __enter__(self):
        command = ["nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]
        self.process = subprocess.Popen(command)
        eventually(self._is_listening)
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()

    def _is_listening(self):
        assert self.process.poll() is None, "nginx did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class PlainProxy(Nginx):
    def __init__(self, folder, upstream):
        super().__init__(folder, PROXY, KEEP_ALIVE % upstream.port)


class CannedEc2(Nginx):
    """Gives one reply to every call, except during a detour to `elsewhere`."""

    def __init__(self, folder, reply, elsewhere):
        super().__init__(folder, CANNED % elsewhere)
        (folder / "reply").write_bytes(reply)

    @contextlib.contextmanager
    def detour(self):
        (self.folder / "detour").touch()
        yield
        (self.folder / "detour").unlink()

    def _requests(self):
        with urllib.request.urlopen(f"{self.url}/status") as status:
            return int(status.read().splitlines()[2].split()[2])

    @contextlib.contextmanager
    def expecting(self, calls):
        before = self._requests()
        yield
        made = self._requests() - before - 1  # asking is a request too
        assert made == calls, f"{calls} requests made {made} upstream calls"
