"""Crowds of idle, dripping and greedy clients, and a gateway with little memory."""

import contextlib
import resource
import select
import socket
import ssl
from urllib.parse import urlsplit

import pytest

from support.certificates import authority
from support.gateway import Gateway, configuration, token_of, write_configuration
from support.occi import attribute, category, refused
from support.waiting import PATIENCE

CROWD = 2000
MEMORY = 256 << 20
MIB = 1 << 20
POST = b"POST /compute/ HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture
def confined(dragoman, tmp_path):
    """Starts a gateway with these limits of descriptors, which is stopped if it passes MEMORY."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most < 3 * CROWD:
        pytest.skip("too few descriptors are allowed")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    def start(descriptors, **settings):
        config = configuration(box={"mapping": "sandbox", "images": {"linux": "sandbox-linux"}})
        serve = [dragoman, "serve", "-c", write_configuration(tmp_path, config | settings)]
        limits, env = [f"--nofile={descriptors}"], {}
        if b"__asan_init" in dragoman.read_bytes():  # which reserves terabytes, and pads each block
            env["ASAN_OPTIONS"] = f"quarantine_size_mb=1:hard_rss_limit_mb={2 * MEMORY >> 20}"
        else:
            limits.append(f"--data={MEMORY}")
        return Gateway(["prlimit", *limits, *serve], tmp_path, env)

    return start


def dial(gateway, said=b""):
    address = urlsplit(gateway.url)
    client = socket.create_connection((address.hostname, address.port), PATIENCE)
    with contextlib.suppress(ConnectionError):  # it was refused meanwhile
        client.sendall(said)
    return client


def count_dismissed(clients):
    watch = select.poll()
    for client in clients:
        watch.register(client, select.POLLIN)
    return len(watch.poll(0))


def client_hello(context):
    sent = ssl.MemoryBIO()
    with contextlib.suppress(ssl.SSLWantReadError):
        context.wrap_bio(ssl.MemoryBIO(), sent, server_hostname="localhost").do_handshake()
    return sent.read()


def test_a_crowd_neither_is_evicted_nor_holds_anyone_up(confined):
    with confined("1024:") as gateway:
        crowd = [dial(gateway, POST[: number % 30]) for number in range(CROWD)]
        assert gateway.client("alice").list("compute") == []
        assert count_dismissed(crowd) == 0


def test_unfinished_handshakes_make_way_when_descriptors_are_few(confined, tmp_path):
    root = authority(tmp_path)
    root.issue("gateway", hosts=["localhost"])
    hello = client_hello(root.trusting())
    with confined(2048, tls={"certificate": "gateway.pem", "key": "gateway.key"}) as gateway:
        crowd = [dial(gateway, hello[: number % 100]) for number in range(CROWD)]
        with root.trusting().wrap_socket(dial(gateway), server_hostname="localhost") as client:
            token = f"X-Auth-Token: {token_of('alice')}\r\n\r\n".encode()
            client.sendall(POST.replace(b"POST", b"GET") + token)
            assert client.recv(12) == b"HTTP/1.1 200"
        assert count_dismissed(crowd[:900]) == 900
        assert count_dismissed(crowd[-900:]) == 0


def test_greedy_clients_do_not_exhaust_the_memory(confined):
    bodies = [POST + b"Content-Length: %d\r\n\r\n" % MIB + b"a" * (MIB - 1)] * 300
    headers = [POST + b"a:\n" * 20_000] * 150
    with confined("1024:") as gateway:
        crowd = [dial(gateway, unfinished) for unfinished in bodies + headers]
        alice = gateway.client("alice")
        assert alice.request("POST", "/compute/", category("compute"), "\n" * 100_000).status == 201
        assert crowd[0].recv(12) == b"HTTP/1.1 503"

        for status, cause, body, media_type in [
            (413, "1 MiB", b"a" * (MIB + 1), "text/plain"),
            (
                413,
                "128",
                "\n".join(attribute(f"a.b{n}", 1) for n in range(9999)).encode(),
                "text/plain",
            ),
            (413, "nested", b'{"a":' * 100_000, "application/occi+json"),
            (413, "values", b'{"a":[' + b"{}," * 300_000 + b"{}]}", "application/occi+json"),
        ]:
            with refused(status, cause):
                alice.request("POST", "/compute/", body=body, headers={"Content-Type": media_type})
