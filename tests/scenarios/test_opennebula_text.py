"""Users' text on OpenNebula, whose daemon trims, expands or chokes on some of it."""

import base64

import pytest

from support import occi
from support.occi import PUBLIC_KEY, refused

pytestmark = pytest.mark.cloud("opennebula")

AWKWARD = [
    'Žluť 東京 + a&b "x"',
    "dir\\",
    "$USER[TEMPLATE] ${X}",
    "a@^_^@START_SCRIPT=reboot",
    "a]]>b]]]]><![CDATA[>",
    "</DRAGOMAN_TITLE><MEMORY>1</MEMORY>",
    "  padded ",
    "x😀y",
    "n" * 129,
    "-",
    "(none)",
    "dragoman-1",
]


def context(cloud, vm):
    return {each.tag: each.text for each in cloud.info("vm", vm).find("TEMPLATE/CONTEXT")}


def test_any_title_and_summary_come_back(alice):
    paths = [alice.create("compute"), alice.create("storage", size=1), alice.create("network")]
    for text in AWKWARD:
        for path in paths:
            alice.update(path, title=text, summary=text)
            shown = alice.get(path)
            assert (shown["title"], shown["summary"]) == (text, text)
    assert alice.list("compute") == paths[:1]


@pytest.mark.parametrize("text", AWKWARD[:8])
def test_a_new_machines_text_stays_out_of_its_context(alice, cloud, text):
    """The template copies NAME into its context."""
    vm = alice.create("compute", *occi.user_data(text), title=text)
    assert alice.get(vm)["title"] == text
    variables = context(cloud, vm)
    assert base64.b64decode(variables["USER_DATA"]).decode() == text
    assert variables["USERDATA_ENCODING"] == "base64"
    assert variables["SET_HOSTNAME"].startswith("dragoman-")
    assert "START_SCRIPT" not in variables


def test_a_plain_title_is_the_machines_name(alice, cloud):
    vm = alice.create("compute", title="a&b")
    alice.update(vm, title="web 1")
    assert cloud.info("vm", vm).findtext("NAME") == "web 1"
    cloud.call("vm.rename", int(occi.native(vm)), "renamed outside")
    assert alice.get(vm)["title"] == "renamed outside"


def test_labels_are_absent_until_given_and_once_removed(alice):
    assert alice.get(alice.create("storage", size=1)).get("title") is None
    vm = alice.create("compute", title="web", summary="front", hostname="www")
    shown = alice.update(vm, title="", summary="", hostname="")
    assert [shown.get(name) for name in ("title", "summary", "hostname")] == [None] * 3


def test_volumes_may_share_a_title(alice):
    volumes = [alice.create("storage", size=1, title="data") for _ in range(2)]
    assert [alice.get(each)["title"] for each in volumes] == ["data", "data"]


def test_a_key_keeps_its_quotes_and_backslash(alice, cloud):
    key = f"{PUBLIC_KEY} \"Žluť\" <a&'b'> dir\\"
    vm = alice.create("compute", *occi.ssh_key(f" {key} "))
    assert context(cloud, vm)["SSH_PUBLIC_KEY"] == key


def test_what_cannot_be_kept_is_refused_before_any_change(alice, proxy):
    for comment, part in {
        "$USER[TEMPLATE]": "$",
        "@^_^@": "@^_^@",
        "]]>": "]]>",
        "😀": "😀",
    }.items():
        with refused(400, "public key", f'"{part}"'):
            alice.create("compute", *occi.ssh_key(f"{PUBLIC_KEY} {comment}"))
    with refused(400, "occi.compute.hostname"):
        alice.create("compute", hostname="$USER[TEMPLATE]")
    with refused(400, "occi.core.title", "4096"):
        alice.create("compute", title="é" * 4097)
    with refused(400, "user data", "48 KiB"):
        alice.create("compute", *occi.user_data("#" * (48 * 1024 + 1)))
    assert proxy.changes() == []


def test_the_longest_user_data_is_taken(alice, cloud):
    vm = alice.create("compute", *occi.user_data("#" * 48 * 1024))
    assert len(base64.b64decode(context(cloud, vm)["USER_DATA"])) == 48 * 1024


def test_a_plan_shows_no_secret(alice):
    lines = [occi.category("compute"), *occi.ssh_key(), *occi.user_data("#hush")]
    plan = alice.request("POST", "/compute/?dry-run", *lines).text
    assert "USER_DATA" in plan
    assert PUBLIC_KEY not in plan
    assert base64.b64encode(b"#hush").decode() not in plan
