"""The listener's TLS, and where locations point."""

import http.client
import socket
import ssl
from urllib.parse import urlsplit

import pytest
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption

from support.certificates import DAY, authority
from support.gateway import configuration, serving, token_of, write_configuration
from support.occi import Client, Reply, category, refused
from support.waiting import PATIENCE

HOSTS = ("127.0.0.1", "occi.test")
TOKEN = {"Authorization": f"Bearer {token_of('alice')}"}
SUBJECT = r"CN=Carol\, PhD,O=Lab"


@pytest.fixture
def root(tmp_path):
    return authority(tmp_path)


@pytest.fixture
def plain():
    return configuration(box={"mapping": "sandbox", "images": {"linux": "sandbox-linux"}})


@pytest.fixture
def secured(plain, root):
    root.issue("middle", is_authority=True).issue("gateway", hosts=HOSTS)
    plain["users"]["carol"] = {"certificate": SUBJECT}
    tls = {"certificate": "gateway.pem", "key": "gateway.key", "client_ca": "authority.pem"}
    return plain | {"tls": tls}


@pytest.fixture
def running(dragoman, secured, tmp_path):
    with serving(dragoman, secured, tmp_path) as gateway:
        yield gateway


def connect(gateway, context):
    netloc = urlsplit(gateway.url).netloc
    return http.client.HTTPSConnection(netloc, timeout=PATIENCE, context=context)


def ask(connection, headers=None, method="GET", path="/compute/", body=None):
    connection.request(method, path, body, headers or {})
    return Reply(connection.getresponse())


def serial_of(connection):
    return int(connection.sock.getpeercert()["serialNumber"], 16)


def test_it_serves_only_tls_from_version_1_2(running, root):
    assert running.url.startswith("https://")
    for version in (ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3):
        context = root.trusting()
        context.minimum_version = context.maximum_version = version
        connection = connect(running, context)
        headers = TOKEN | {"Content-Type": "text/plain", "Host": "occi.test:1"}
        made = ask(connection, headers, "POST", body=category("compute") + "\n" * 100_000)
        assert made.headers["Location"].startswith("https://occi.test:1/compute/box_"), made.text
        assert ask(connection, TOKEN, path="/-/").categories
        assert ask(connection, TOKEN | {"Host": "other.test"}).status == 403

    old = root.trusting()
    old.set_ciphers("ALL:@SECLEVEL=0")
    with pytest.deprecated_call():
        old.minimum_version = old.maximum_version = ssl.TLSVersion.TLSv1_1
    with pytest.raises(ssl.SSLError, match="ALERT_PROTOCOL_VERSION"):
        connect(running, old).connect()
    with refused(400, "use https://"):
        running.client("alice").get("/-/")


def test_refusals_arrive_and_the_end_is_announced(running, root):
    address = urlsplit(running.url)
    for request, cause in [
        (b"nonsense\r\n\r\n", b"malformed"),
        (b"POST / HTTP/1.1\r\nContent-Length: 9999999\r\n\r\n" + b"a" * 500_000, b"than 1 MiB"),
        (b"GET /-/ HTTP/1.1\r\nHost: occi.test\r\nConnection: close\r\n\r\n", b" 401 "),
    ]:
        context = root.trusting()
        context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
        raw = socket.create_connection((address.hostname, address.port), PATIENCE)
        with context.wrap_socket(raw, server_hostname="occi.test", suppress_ragged_eofs=False) as s:
            s.sendall(request)
            assert cause in s.makefile("rb").read()


def test_only_a_verified_certificate_names_a_user(running, root, tmp_path):
    assert ask(connect(running, root.trusting(root.issue("carol", SUBJECT)))).status == 200
    assert ask(connect(running, root.trusting(root.issue("dave")))).status == 401
    assert ask(connect(running, root.trusting())).status == 401
    for bad in (
        authority(tmp_path, "other").issue("forged", SUBJECT),
        root.issue("erin").issue("passed-on", SUBJECT),
        root.issue("expired", SUBJECT, age=2 * DAY),
    ):
        with pytest.raises((ssl.SSLError, ConnectionError)):
            ask(connect(running, root.trusting(bad)))


def test_a_reload_keeps_connections_and_judges_their_clients_anew(running, root, secured, tmp_path):
    carol = root.issue("office", is_authority=True).issue("carol", SUBJECT)
    earlier = connect(running, root.trusting(carol))
    assert ask(earlier).status == 200
    first = serial_of(earlier)

    renewed = root.issue("gateway", hosts=HOSTS)
    assert running.reload().startswith("reloaded")
    later = connect(running, root.trusting())
    assert ask(later, TOKEN).status == ask(earlier).status == ask(earlier).status == 200
    assert (serial_of(earlier), serial_of(later)) == (first, renewed.serial)

    other = authority(tmp_path, "other")
    secured["tls"]["client_ca"] = "other.pem"
    assert running.reload(secured).startswith("reloaded")
    assert ask(earlier).status == 401
    assert ask(earlier, TOKEN).status == 200
    assert serial_of(earlier) == first
    assert ask(connect(running, root.trusting(other.issue("new", SUBJECT)))).status == 200


def test_bad_files_leave_the_old_ones_in_use(running, root, secured, plain, tmp_path):
    root.issue("another", hosts=HOSTS)
    root.issue("expired", hosts=HOSTS, age=2 * DAY)
    root.issue("locked", hosts=HOSTS).save_key(BestAvailableEncryption(b"passphrase"))
    (tmp_path / "empty.pem").touch()
    before = connect(running, root.trusting())
    before.connect()
    for change, cause in [
        ({"certificate": "absent.pem"}, "absent.pem: No such file"),
        ({"certificate": "empty.pem"}, "not a chain of PEM certificates"),
        ({"certificate": "another.pem"}, "not the certificate's key"),
        ({"certificate": "expired.pem", "key": "expired.key"}, "has expired"),
        ({"certificate": "locked.pem", "key": "locked.key"}, "without a passphrase"),
        ({"client_ca": "empty.pem"}, "not a list of PEM certificates"),
    ]:
        assert cause in running.reload(secured | {"tls": secured["tls"] | change})
    assert "takes a restart" in running.reload(plain)
    after = connect(running, root.trusting())
    assert ask(after, TOKEN).status == 200
    assert serial_of(after) == serial_of(before)


def test_it_does_not_start_in_the_clear_beyond_loopback(cli, plain, tmp_path):
    for source in (["--demo"], ["-c", write_configuration(tmp_path, plain)]):
        result = cli("serve", *source, "--listen", "0.0.0.0:0")
        assert result.returncode == 1
        assert "without TLS" in result.stderr


def test_locations_follow_the_proxy_that_is_configured(dragoman, plain, tmp_path):
    def origin():
        forwarded = {"Forwarded": "for=192.0.2.7;proto=https;host=front.test"}
        made = Client(gateway.url, TOKEN | forwarded).request(
            "POST", "/compute/", category("compute")
        )
        return made.headers["Location"].partition("/compute/")[0]

    with serving(dragoman, plain, tmp_path) as gateway:
        assert origin() == gateway.url
        gateway.reload(plain | {"proxies": ["127.0.0.0/8"]})
        assert origin() == "https://front.test"
        gateway.reload(plain | {"tls": "proxy", "public_url": "https://occi.test"})
        assert origin() == "https://occi.test"
        with refused(403, "Origin"):
            gateway.client("alice").request("GET", "/-/", headers={"Origin": "https://front.test"})
