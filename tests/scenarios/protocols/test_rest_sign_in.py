"""The ways to sign in, and what becomes of a token."""

import base64
import itertools
import json
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import pytest

from support.occi import refused
from support.shelf import Mapping, openapi, reply

SECRET = 'p"a\\s <s>&w=o:rd ž'
LIST, LOGIN = "GET /v1/disks", "POST /v1/tokens"
BY_LOGIN = """
    dg:signIn "login" ; dg:loginUrl "/tokens" ; dg:loginBody '{"key": "${credentials.key}"}' ;
    dg:token "access/token" ; dg:tokenHeader "X-Auth-Token: ${token}" ; dg:faultMessage "why" ;
"""


def basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def grant_tokens(server, **more):
    numbers = itertools.count(1)
    server.on(LOGIN, lambda _: reply({"access": {"token": f"t{next(numbers)}"} | more}))


@pytest.mark.parametrize(
    ("protocol", "credentials", "header", "value"),
    [
        ("", {}, "Authorization", None),
        (
            'dg:signIn "basic"',
            {"username": "u", "password": SECRET},
            "Authorization",
            basic("u", SECRET),
        ),
        ('dg:signIn "bearer"', {"token": "${x}"}, "Authorization", "Bearer ${x}"),
        ('dg:signIn "key" ; dg:keyHeader "X-Api-Key"', {"key": "k"}, "X-Api-Key", "k"),
        ('dg:header "X-Zone: ${zone}" ; dg:default "zone=b"', {}, "X-Zone", "b"),
    ],
    ids=["none", "basic", "bearer", "key", "a header's default"],
)
def test_credentials_go_with_each_call(connect, server, protocol, credentials, header, value):
    settings = {"credentials": credentials} if credentials else {}
    assert connect(Mapping(openapi(), protocol=protocol), **settings).list("storage") == []
    assert [call.headers.get(header) for call in server.calls] == [value]


def test_oauth2_client_credentials(connect, server):
    protocol = 'dg:signIn "oauth2" ; dg:loginUrl "/never" ; dg:scope "read write"'
    server.on("POST /oauth", reply({"access_token": "abc", "expires_in": 3600}))
    admin = connect(
        Mapping(openapi(), protocol=protocol),
        login_url=f"{server.url}/oauth",
        credentials={"client_id": "a:b", "client_secret": "c d"},
    )
    assert admin.list("storage") == admin.list("storage") == []
    login, *calls = server.calls
    assert login.headers["Authorization"] == basic("a%3Ab", "c%20d")
    assert parse_qsl(login.text) == [("grant_type", "client_credentials"), ("scope", "read write")]
    assert [call.headers["Authorization"] for call in calls] == ["Bearer abc"] * 2


def test_oauth2s_refusal_is_told(connect, server):
    server.on(LOGIN, reply({"error": "invalid_client"}, 400))
    mapping = Mapping(openapi(), protocol='dg:signIn "oauth2" ; dg:loginUrl "/tokens"')
    with refused(502, "refused the credentials: invalid_client"):
        connect(mapping, credentials={"client_id": "a", "client_secret": "b"}).list("storage")


def test_a_login_gives_the_token_and_the_endpoint(connect, server):
    places = [{"region": name, "url": f"{server.url}/{name}/"} for name in ("east", "we/st")]
    grant_tokens(server, catalog=[{"type": "dns"}, {"type": "disks", "places": places}])
    address = 'dg:address "access/catalog[type=disks]/places[region=${region}]/url"'
    admin = connect(
        Mapping(openapi(), protocol=BY_LOGIN + address), region="we/st", credentials={"key": SECRET}
    )
    assert admin.list("storage") == admin.list("storage") == []
    assert server.actions() == [LOGIN, "GET /we/st/disks", "GET /we/st/disks"]
    assert json.loads(server.calls[0].text) == {"key": SECRET}
    assert server.calls[1].headers["X-Auth-Token"] == "t1"


def test_an_endpoint_that_the_login_lacks_is_named(connect, server):
    grant_tokens(server)
    protocol = BY_LOGIN + 'dg:address "access/places[region=${region}]/url"'
    admin = connect(Mapping(openapi(), protocol=protocol), region="x", credentials={"key": "k"})
    with refused(503, "access/places[region=x]/url"):
        admin.list("storage")


def test_a_login_by_headers_alone(connect, server):
    protocol = """dg:signIn "login" ; dg:loginHeader "X-Key: ${credentials.key}" ;
        dg:token "header:Set-Cookie" ; dg:tokenHeader "Cookie: ${token}" """
    server.on("GET /v1", reply("", 204, Set_Cookie="session=s1; Path=/"))
    assert connect(Mapping(openapi(), protocol=protocol), credentials={"key": "k"}).get("/storage/")
    login, call = server.calls
    assert (login.headers["X-Key"], call.headers["Cookie"]) == ("k", "session=s1")
    assert "X-Key" not in call.headers


@pytest.mark.parametrize(
    ("media_type", "template", "read", "grant"),
    [
        (
            "application/xml",
            "<auth key='${credentials.key}'/>",
            lambda text: ElementTree.fromstring(text).get("key"),
            '<access xmlns="urn:a" token="t 1"/>',
        ),
        (
            "application/x-www-form-urlencoded",
            "key=${credentials.key}",
            lambda text: dict(parse_qsl(text))["key"],
            "a=b&token=t+%31",
        ),
        ("text/plain", "key ${credentials.key}", lambda text: text[4:], "a b\r\ntoken t 1\r\n"),
    ],
    ids=["XML", "form", "lines"],
)
def test_a_login_in_another_encoding(connect, server, media_type, template, read, grant):
    path = "access/token" if "xml" in media_type else "token"
    protocol = f"""dg:signIn "login" ; dg:loginUrl "/tokens" ; dg:loginType "{media_type}" ;
        dg:loginBody "{template}" ; dg:token "{path}" """
    server.on(LOGIN, reply(grant, 200, media_type))
    connect(Mapping(openapi(), protocol=protocol), credentials={"key": SECRET}).list("storage")
    login, call = server.calls
    assert (read(login.text), call.headers["Authorization"]) == (SECRET, "Bearer t 1")


def test_a_refused_token_is_replaced_once(connect, server):
    grant_tokens(server)
    protocol = BY_LOGIN + 'dg:expired "Session *"'
    admin = connect(Mapping(openapi(), protocol=protocol), credentials={"key": "k"})
    server.on(LIST, reply({"why": "Session over"}, 403), times=1)
    assert admin.list("storage") == []
    assert [call.headers.get("X-Auth-Token") for call in server.calls] == [None, "t1", None, "t2"]

    server.calls.clear()
    server.on(LIST, reply({"why": "never"}, 401))
    with refused(502, "never"):
        admin.list("storage")
    assert server.actions() == [LIST, LOGIN, LIST]


def test_a_tokens_end_goes_by_the_providers_clock(connect, server):
    """Read as UTC, or against this machine's clock, the token would be over already."""
    grant = {"access": {"token": "t", "ends": "2001-01-01T07:00:00.000-06:00"}}
    server.on(LOGIN, reply(grant, Date="Mon, 01 Jan 2001 12:00:00 GMT"))
    protocol = BY_LOGIN + 'dg:expiresAt "access/ends"'
    admin = connect(Mapping(openapi(), protocol=protocol), credentials={"key": "k"})
    server.delay(LIST, 0.6, times=1)  # longer than the shortest life
    assert admin.list("storage") == admin.list("storage") == []
    assert server.actions() == [LOGIN, LIST, LIST]


def test_a_token_is_renewed_when_its_life_is_over(connect, server):
    grant_tokens(server, life=1)
    protocol = BY_LOGIN + 'dg:expiresIn "access/life"'
    admin = connect(Mapping(openapi(), protocol=protocol), credentials={"key": "k"})
    server.delay(LIST, 0.6, times=1)
    assert admin.list("storage") == admin.list("storage") == []
    assert server.actions() == [LOGIN, LIST, LOGIN, LIST]


def test_refused_credentials_are_tried_once(connect, server):
    server.on(LOGIN, reply({"why": "wrong key"}, 401))
    admin = connect(Mapping(openapi(), protocol=BY_LOGIN), credentials={"key": "k"})
    for _ in range(2):
        with refused(502, "refused the credentials: wrong key"):
            admin.list("storage")
    assert server.actions() == [LOGIN]


@pytest.mark.parametrize(
    ("protocol", "credentials", "said"),
    [
        ('dg:signIn "basic"', {"username": "u"}, "give `credentials.password`"),
        ('dg:signIn "bearer"', {"token": "t", "tokn": "t"}, "no setting 'credentials.tokn'"),
        ('dg:signIn "bearer"', {"token": "a\r\nX-Evil: b"}, "has a line break"),
        ('dg:signIn "magic"', {}, "mapping.ttl:7: dg:signIn takes none, basic"),
        ('dg:signIn "key"', {}, "needs dg:keyHeader"),
        ('dg:token "a"', {}, 'dg:token needs dg:signIn "login"'),
        ('dg:faultKode "a"', {}, "mapping.ttl:7: dg:faultKode has no meaning"),
        ('dg:faultCode "a[b"', {}, '"a[b" is not a path'),
        ('dg:header "X: ${a"', {}, "a blank is the name of a setting"),
    ],
)
def test_a_bad_set_up_is_refused_at_the_start(complaint, protocol, credentials, said):
    settings = {"credentials": credentials} if credentials else {}
    assert said in complaint(Mapping(openapi(), protocol=protocol), **settings)
