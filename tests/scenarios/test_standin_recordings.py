"""The OpenNebula stand-in, held to what was recorded from a real oned 7.4."""

import ast
import base64
import csv
import http.client
import re
import xmlrpc.client
from ipaddress import IPv4Address
from urllib.parse import urlsplit
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest

from clouds.opennebula.account import stand_in_account
from clouds.opennebula.images import Image
from clouds.opennebula.machines import Machine
from clouds.opennebula.networks import Network, Range
from clouds.opennebula.protocol import Refusal
from clouds.opennebula.templates import parse
from support.places import SHARED

WIRE = SHARED / "providers/opennebula/wire"
if not WIRE.is_dir():
    pytest.skip(f"no recordings in {WIRE}", allow_module_level=True)


@pytest.fixture
def one():
    """An account whose objects have settled by the next call, unless they are held."""
    with stand_in_account() as account:
        account.controls.pace = 0
        yield account


def table(name):
    with (WIRE / name).open(encoding="utf-8") as rows:
        return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))


def exchange(one, method, path, body=None):
    connection = http.client.HTTPConnection(urlsplit(one.url).netloc)
    connection.request(method, path, body)
    with connection.getresponse() as response:
        return response, response.read()


def decoded(reply):
    """The reply's array, or for a fault one of the same form that begins with None."""
    try:
        return xmlrpc.client.loads(reply)[0][0]
    except xmlrpc.client.Fault as fault:
        return [None, fault.faultString, fault.faultCode]


def first_parameter(number):
    [request] = WIRE.glob(f"{number:03}-*.req.xml")
    return xmlrpc.client.loads(request.read_bytes())[0][1]


def gist(message):
    """Without a parser's details, some of which are uninitialized memory in oned."""
    return re.sub(r"(syntax error|XML-RPC call|particular method).*", r"\1", message, flags=re.S)


# The recorded session

# Exchanges with methods that the stand-in lacks, and with what follows only from those.
NOT_PLAYED = re.compile(
    r"host|cluster|snapshot|[sn]abled?$|vn-allocate|add-ar|deploy-|-deploy"
    r"|resched|vm-(un)?lock|locked|recover|multicall|token|user-info|info-extended"
)
# What the stand-in's documents leave out, or may have otherwise.
NOT_COMPARED = re.compile(
    r"""(TIME|LAST_POLL|PREV_\w*STATE|RESCHED|DEPLOY_ID|UUID|ERROR|SCHED_MESSAGE)$
    | /(HISTORY_RECORDS|MONITORING|CLUSTERS|\w*SNAPSHOTS?)(/|$)
    | /(AUTOMATIC_\w+|TM_MAD\w*|DS_\w+|VN_MAD|BRIDGE_TYPE|CLUSTER_ID|\w*VLAN_ID_AUTOMATIC)$
    | /(ALLOW_ORPHANS|DISK_TYPE|SOURCE|PATH|\w+_SNAPSHOT_TOTAL_SIZE)$
    | /(CLONING_\w+|ALLOCATED|NEXT_INDEX|SHARED|PARENT_NETWORK_AR_ID)$
    | /(DRIVER|IMAGE_STATE|VNET/TEMPLATE_ID|VNET/UPDATED_VMS/ID)$
    | /SECURITY_GROUP/(PERMISSIONS|TEMPLATE/DESCRIPTION)
    | /ETH\d_(DNS|GATEWAY|MASK|NETWORK)$
    | /DATASTORE/(PERMISSIONS|TEMPLATE|BASE_PATH|TOTAL_MB|USED_MB)""",
    re.VERBOSE,
)
# The passing states in which the recorder caught the daemon.
CAUGHT_IN = {
    12: "LOCKED",
    **dict.fromkeys(range(48, 52), "PENDING"),
    **dict.fromkeys([52, 53], "BOOT"),
    **dict.fromkeys([61, 62], "HOTPLUG"),
    64: "HOTPLUG_NIC",
    99: "RUNNING",
    100: "SHUTDOWN_POWEROFF",
    210: "SHUTDOWN",
    217: "DELETE",
    220: "LOCK_DELETE",
}
NEW_ID = {"vm.allocate": Machine, "template.instantiate": Machine, "image.allocate": Image}
NEW_ID |= {"vn.reserve": Network, "vntemplate.instantiate": Network}


def leaves(parent, path=""):
    for child in parent:
        here = f"{path}/{child.tag}"
        if child.text and not NOT_COMPARED.search(here):
            yield here, child.text
        yield from leaves(child, here)


def comparable(reply):
    succeeded, value, *rest = reply
    if not succeeded:
        return [succeeded, gist(value), *rest]
    try:
        document = ElementTree.fromstring(str(value))
    except ElementTree.ParseError:
        return [succeeded, "malformed" if str(value).startswith("<") else value, *rest]
    return [succeeded, sorted(leaves([document]), key=lambda leaf: leaf[0]), *rest]


class Backstage:
    """What the recorder did off the record, or with methods that the stand-in lacks."""

    def __init__(self, one):
        self._one, self._daemon = one, one.controls
        self._daemon.quota |= {"CPU": 6, "MEMORY": 6144, "SIZE": 8192, "LEASES": 16}
        self._daemon.pools[Network][0].ranges[0].size = 200

    def prepare(self, number):
        self._daemon.held = {CAUGHT_IN.get(number)}
        getattr(self, f"before_{number}", lambda: None)()

    def _act(self, verb, *machines):
        for vm in machines:
            self._one.call("vm.action", verb, vm)

    def before_32(self):
        self._daemon.next_ids[Network] = 3
        template = parse(first_parameter(32))
        Network(self._daemon.users["alice"], template.take("NAME"), template).create()

    def before_35(self):
        self._daemon.pools[Network][3].ranges.append(Range(IPv4Address("10.0.0.150"), 20))

    def before_41(self):
        self._one.call("vn.delete", 4)

    def before_50(self):
        self._act("release", 0)

    def before_94(self):
        self._one.call("vm.attach", 0, "DISK=[IMAGE_ID=2]")
        self._one.call("vm.attachnic", 0, "NIC=[NETWORK_ID=1]")

    def before_95(self):
        self._one.call("vm.detach", 0, 2)
        self._one.call("vm.detachnic", 0, 1)
        self._daemon.fail_next("HOTPLUG")

    def before_109(self):
        self._act("resume", 0)

    def before_131(self):
        self._daemon.fail_next("BOOT")
        self._act("release", 1)

    def before_207(self):
        self._act("release", 2, 3)

    def before_214(self):
        self._act("terminate", 2, 5)

    def before_225(self):
        self._act("release", 6)

    def before_229(self):
        self._act("poweroff", 6)


def test_the_recorded_session(one):
    backstage, played = Backstage(one), 0
    for row in table("INDEX.tsv"):
        name = row["exchange"]
        backstage.prepare(int(name[:3]))
        if NOT_PLAYED.search(name):
            continue
        recorded = decoded((WIRE / f"{name}.resp.xml").read_bytes())
        if recorded[0] and (kind := NEW_ID.get(row["method"].removeprefix("one."))):
            one.controls.next_ids[kind] = recorded[1]
        _, reply = exchange(one, "POST", "/RPC2", (WIRE / f"{name}.req.xml").read_bytes())
        assert comparable(decoded(reply)) == comparable(recorded), name
        played += 1
    assert played > 220


@pytest.mark.parametrize("name", ["001-system-version", "161-err-not-found-vm"])
def test_the_envelope_is_the_same_byte_for_byte(one, name):
    response, reply = exchange(one, "POST", "/RPC2", (WIRE / f"{name}.req.xml").read_bytes())
    assert reply == (WIRE / f"{name}.resp.xml").read_bytes()
    assert (response.status, response.getheader("Connection")) == (200, "close")


@pytest.mark.parametrize(
    ("case", "request_line", "body"),
    [
        ("chunked request", "POST /RPC2", iter([])),
        ("wrong path", "POST /", b"x"),
        ("GET", "GET /RPC2", None),
    ],
)
def test_http_refusals(one, case, request_line, body):
    recorded = re.search(rf"(?s)===== {case}.*?HTTP/1.1 (\d+)", (WIRE / "HTTP.txt").read_text())
    assert exchange(one, *request_line.split(), body)[0].status == int(recorded[1])


# ACTIONS.tsv

# What is done to a running machine to bring it to each state.
VERB_TO_REACH = {
    "SHUTDOWN_POWEROFF": "poweroff",
    "POWEROFF": "poweroff",
    "SUSPENDED": "suspend",
    "STOPPED": "stop",
    "UNDEPLOYED": "undeploy",
    "DONE": "terminate",
}
PARAMETERS = {
    "resize": ["MEMORY=128", False],
    "attach": ["DISK=[IMAGE_ID=0]"],
    "detach": [0],
    "attachnic": ["NIC=[NETWORK_ID=0]"],
    "detachnic": [0],
    "disksaveas": [0, "saved", "", -1],
    "rename": ["other"],
    "update": ["NOTE=1", 1],
}


def machine_in(one, state):
    if state in ("PENDING", "BOOT", "SHUTDOWN_POWEROFF"):
        one.controls.held = {state}
    if state == "BOOT_FAILURE":
        one.controls.fail_next("BOOT")
    vm = one.instantiate(hold=state == "HOLD")
    if state in VERB_TO_REACH:
        one.call("vm.action", VERB_TO_REACH[state], vm)
    assert one.state(vm) == state
    return vm


def verdict(one, vm, action):
    try:
        if action in PARAMETERS:
            one.call(f"vm.{action}", vm, *PARAMETERS[action])
        else:
            one.call("vm.action", action, vm)
    except Refusal as refusal:
        return str(refusal.code)
    return "ok"


@pytest.mark.parametrize("row", table("ACTIONS.tsv"), ids=lambda row: row["state"])
def test_what_each_state_accepts(one, row):
    wanted = {action: row[action] for action in row.keys() - {"state"}}
    found = {action: verdict(one, machine_in(one, row["state"]), action) for action in wanted}
    assert found == wanted


# ESCAPING.tsv

TEXT, XML = 'NAME="esc"\nCPU=0.1\nMEMORY=1\n', "<NAME>esc</NAME><CPU>0.1</CPU><MEMORY>1</MEMORY>"
FORMS = {
    "text syntax, plain attribute": TEXT + 'NOTE="{}"\nZAFTER="z"',
    "text syntax, CONTEXT": TEXT + 'CONTEXT=[NOTE="{}",ZAFTER="z"]',
    "XML syntax, plain attribute": f"<T>{XML}<NOTE>{{}}</NOTE><ZAFTER>z</ZAFTER></T>",
    "XML syntax, CONTEXT": f"<T>{XML}<CONTEXT><NOTE>{{}}</NOTE><ZAFTER>z</ZAFTER></CONTEXT></T>",
}


def read_back(one, form, value):
    """The attributes that a value became, or else the refusal in the table's words."""
    source = FORMS[form].format(escape(value) if "XML" in form else value.replace('"', '\\"'))
    parameters = ":".join(one.credentials.values()), source, True
    call = xmlrpc.client.dumps(parameters, "one.vm.allocate").encode(errors="surrogateescape")
    succeeded, result, code, *_ = decoded(exchange(one, "POST", "/RPC2", call)[1])
    if not succeeded:
        return f"{'fault' if succeeded is None else 'error'} {code}: {gist(result)}"
    found = one.info("vm", result).find(
        "TEMPLATE/CONTEXT" if "CONTEXT" in form else "USER_TEMPLATE"
    )
    assert found.findtext("ZAFTER") == "z"
    return {e.tag: e.text or "" for e in found if e.tag not in ("DISK_ID", "TARGET", "ZAFTER")}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("row", table("ESCAPING.tsv"), ids=lambda row: row["case"])
def test_what_becomes_of_text(one, row, form):
    value, recorded = ast.literal_eval(row["value"]), row[form]
    found = read_back(one, form, value)
    if recorded == "same":
        assert found == {"NOTE": value}
    elif recorded.startswith("{"):
        assert found == ast.literal_eval(recorded)
    elif recorded.startswith("base64"):
        assert ElementTree.fromstring(base64.b64decode(found["NOTE"])).findtext("PASSWORD")
    else:
        kind, _, message = recorded.partition(": ")
        assert found == f"{kind}: {gist(ast.literal_eval(message))}"
