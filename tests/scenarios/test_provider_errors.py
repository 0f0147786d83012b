"""A provider's errors reach the client with a fitting status and the provider's message."""

import pytest

from clouds.proxy import Reply
from support.occi import refused, size

MESSAGE = "In the provider's <own> words & no others."


@pytest.mark.parametrize(
    ("code", "theirs", "ours"),
    [
        ("InvalidParameterValue", 400, 400),
        ("UnauthorizedOperation", 403, 403),
        ("InstanceLimitExceeded", 400, 403),
        ("AuthFailure", 401, 502),
        ("InsufficientInstanceCapacity", 500, 503),
    ],
)
def test_a_refused_create(alice, cloud, proxy, code, theirs, ours):
    proxy.refuse("RunInstances", code, MESSAGE, theirs)
    with refused(ours, MESSAGE):
        alice.create("compute", size("t3-micro"))
    assert cloud.machines() == []


@pytest.mark.parametrize(
    ("code", "theirs", "ours"),
    [("RequestLimitExceeded", 503, 429), ("InternalError", 500, 502), ("UnheardOf", 500, 502)],
)
def test_a_refused_read(admin, proxy, code, theirs, ours):
    proxy.refuse("DescribeInstances", code, MESSAGE, theirs)
    with refused(ours, MESSAGE):
        admin.list("compute")


@pytest.mark.parametrize("status", [413, 414, 431])
def test_a_request_that_is_too_large_is_not_sent_again(alice, proxy, status):
    proxy.add("RunInstances", lambda *_: Reply(status, b"<html>Too large</html>"))
    with refused(400, str(status)):
        alice.create("compute", size("t3-micro"))
    assert proxy.changes() == ["RunInstances"]


def test_a_wrong_state(admin, cloud, proxy):
    proxy.refuse("StopInstances", "IncorrectInstanceState", MESSAGE)
    with refused(409, MESSAGE):
        admin.act(cloud.launch(), "stop")


def test_a_revoked_key_is_not_the_clients_fault(admin, cloud):
    assert admin.list("compute") == []
    cloud.revoke_key()
    with refused(502, "credentials"):
        admin.list("compute")


def test_an_unreachable_provider(admin, proxy):
    assert admin.list("compute") == []
    proxy.go_away()
    with refused(503, "aws"):
        admin.list("compute")


def test_a_provider_that_does_not_answer(serve, config, proxy):
    serve().stop()  # leaves moto's slow catalog in the proxy's cache
    config["providers"]["aws"]["call_timeout"] = 1.5
    admin = serve().client("admin")
    proxy.gate("DescribeInstances")
    with refused(504, "aws"):
        admin.list("compute")
