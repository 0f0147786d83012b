"""A small OCCI client that shares no code with the gateway.

Entities are named by their paths. Attributes may go by their last word: `cores=2`, `vm["state"]`.
"""

import contextlib
import http.client
import re
from urllib.parse import urlsplit

from support.waiting import PATIENCE

OCCI = "http://schemas.ogf.org/occi/"
INFRASTRUCTURE = OCCI + "infrastructure#"
TAG_SCHEME = "http://example.org/tags#"
LINK_KINDS = {
    "storage": "storagelink",
    "network": "networkinterface",
    "ipreservation": "networkinterface",
    "securitygroup": "securitygrouplink",
}
OWN_KINDS = {"snapshot", "image"}
OWN_ATTRIBUTES = {"origin", "public_address", "root_size"}
CORE_ATTRIBUTES = {"id", "title", "summary", "source", "target"}
PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAcAAQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0e a@b"
FIELDS = {"category", "link", "x-occi-attribute", "x-occi-location"}


def kind_of(path):
    return path.split("/")[1]


def native(path):
    """The provider's id for a resource: `i-0abc` for `/compute/aws_i-0abc`, or for `i-0abc`."""
    return path.rpartition("_")[2]


def full_name(kind, name):
    if name.startswith(("occi.", "org.", "dragoman.")):
        return name
    if name in CORE_ATTRIBUTES:
        return f"occi.core.{name}"
    return f"{'dragoman' if kind in OWN_KINDS or name in OWN_ATTRIBUTES else 'occi'}.{kind}.{name}"


def assignment(name, value):
    if isinstance(value, str):
        value = '"' + re.sub(r'(["\\])', r"\\\1", value) + '"'
    return f"{name}={value}"


def attribute(name, value):
    return f"X-OCCI-Attribute: {assignment(name, value)}"


def attributes(kind, values):
    return [attribute(full_name(kind, name), value) for name, value in values.items()]


def category(term, scheme=INFRASTRUCTURE, class_="kind"):
    return f'Category: {term}; scheme="{scheme}"; class="{class_}"'


def mixin(term, scheme):
    return category(term, scheme, "mixin")


IP_NETWORK = mixin("ipnetwork", OCCI + "infrastructure/network#")
PUBLIC = mixin("public", "urn:dragoman:compute#")


def provider(name):
    return mixin(name, "urn:dragoman:provider#")


def image(name):
    return mixin(name, "urn:dragoman:os_tpl#")


def size(name):
    return mixin(name, "urn:dragoman:aws:resource_tpl#")


def standard_size(name):
    return mixin(name, OCCI + "infrastructure/compute/template/1.1#")


def tag(term):
    """A mixin of a user's own."""
    return mixin(term, TAG_SCHEME)


def location(path):
    return f"X-OCCI-Location: {path}"


def as_headers(*lines):
    headers = {}
    for name, value in (line.split(": ", 1) for line in lines):
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


def ssh_key(public_key=PUBLIC_KEY):
    return (
        mixin("ssh_key", OCCI + "infrastructure/credentials#"),
        attribute("occi.credentials.ssh.publickey", public_key),
    )


def user_data(text):
    return (
        mixin("user_data", OCCI + "infrastructure/compute#"),
        attribute("occi.compute.userdata", text),
    )


def link(target, **values):
    """A link for a create to carry inline."""
    kind = LINK_KINDS[kind_of(target)]
    parts = [
        f"Link: <{target}>",
        assignment("rel", INFRASTRUCTURE + kind_of(target)),
        assignment("category", INFRASTRUCTURE + kind),
    ]
    return "; ".join(parts + [assignment(full_name(kind, n), v) for n, v in values.items()])


def split(text, separator):
    """Splits outside quotes."""
    return [part.strip() for part in re.findall(rf'(?:"(?:\\.|[^"\\])*"|[^"{separator}])+', text)]


def parse_assignment(text):
    name, _, value = text.partition("=")
    if value.startswith('"'):
        return name, re.sub(r"\\(.)", r"\1", value[1:-1])
    return name, value == "true" if value in ("true", "false") else float(value)


def parse_parameters(text):
    first, *rest = split(text, ";")
    return first, dict(map(parse_assignment, rest))


class Reply:
    """An HTTP reply and the OCCI message in it, in whichever rendering."""

    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()
        self.text = self.body.decode()
        self.media_type = self.headers.get_content_type()

    def _fields(self):
        if self.media_type == "text/occi":
            return [(n, v.encode("latin-1").decode()) for n, v in self.headers.items()]
        lines = [line for line in self.text.split("\n") if line]
        if self.media_type == "text/uri-list":
            return [("X-OCCI-Location", line) for line in lines]
        fields = [line.split(": ", 1) for line in lines]
        assert all(field[0].lower() in FIELDS for field in fields), self.text
        return fields

    def _items(self, wanted):
        values = [value for name, value in self._fields() if name.lower() == wanted]
        return [item for value in values for item in split(value, ",")]

    @property
    def categories(self):
        """Each category's parameters, by its type identifier."""
        parsed = map(parse_parameters, self._items("category"))
        return {parameters["scheme"] + term: parameters for term, parameters in parsed}

    @property
    def attributes(self):
        return dict(map(parse_assignment, self._items("x-occi-attribute")))

    @property
    def locations(self):
        return [urlsplit(url).path for url in self._items("x-occi-location")]

    def _links(self):
        return [(urlsplit(t[1:-1]), p) for t, p in map(parse_parameters, self._items("link"))]

    def links(self, kind):
        """The targets of the links of this kind, by each link's own path."""
        return {
            urlsplit(parameters["self"]).path: target.path
            for target, parameters in self._links()
            if INFRASTRUCTURE + kind in parameters.get("category", "").split()
        }

    @property
    def actions(self):
        return {target.query.removeprefix("action=") for target, _ in self._links() if target.query}

    def get(self, name):
        kind = next(iter(self.categories)).partition("#")[2]
        return self.attributes.get(full_name(kind, name))

    def __getitem__(self, name):
        value = self.get(name)
        assert value is not None, f"no {name} among {self.attributes}"
        return value


class Refusal(AssertionError):
    """A status of 400 or above."""

    def __init__(self, reply):
        super().__init__(f"{reply.status}: {reply.text}")
        self.reply = reply


@contextlib.contextmanager
def refused(status, *causes):
    """Expects a request in the block to get this status, and one line that names each cause."""
    try:
        yield
    except Refusal as refusal:
        reply = refusal.reply
    else:
        raise AssertionError(f"the request succeeded instead of getting {status}")
    assert reply.status == status, reply.text
    assert len(reply.text.splitlines()) == 1, reply.text
    for cause in causes:
        assert cause in reply.text, f"{cause!r} is not named in: {reply.text}"


class Client:
    def __init__(self, url, headers):
        self.url, self.headers = url, headers

    def request(self, method, path, *lines, headers=None, body=None):
        """Sends the lines as text/plain. Raises a Refusal unless the reply is a success."""
        body = body or "\n".join(lines).encode() or None
        fields = ({"Content-Type": "text/plain"} if body else {}) | self.headers | (headers or {})
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=2 * PATIENCE)
        with contextlib.closing(connection):
            connection.request(method, path, body, {n: v.encode() for n, v in fields.items()})
            reply = Reply(connection.getresponse())
        if reply.status >= 400:
            raise Refusal(reply)
        return reply

    def _expect(self, status, *arguments, **options):
        reply = self.request(*arguments, **options)
        assert reply.status == status, reply.text
        return reply

    def get(self, path, accept="text/plain"):
        return self._expect(200, "GET", path, headers={"Accept": accept})

    def list(self, kind, matching=None):
        return self.members(f"/{kind}/", *([matching] if matching else []))

    def members(self, path, *filters):
        return self._expect(200, "GET", path, headers=as_headers(*filters)).locations

    def define(self, term, path=None):
        """Defines a tag, and returns its location."""
        path = path or f"/{term}/"
        self._expect(200, "POST", "/-/", f'{tag(term)}; location="{path}"')
        return path

    def put(self, path, kind, *lines, **values):
        return self.request("PUT", path, category(kind), *lines, *attributes(kind, values))

    def create(self, kind, *lines, **values):
        lines = [category(kind), *lines, *attributes(kind, values)]
        return urlsplit(self._expect(201, "POST", f"/{kind}/", *lines).headers["Location"]).path

    def update(self, path, *lines, **values):
        return self._expect(200, "POST", path, *lines, *attributes(kind_of(path), values))

    def act(self, path, action, **values):
        invocation = category(action, f"{OCCI}infrastructure/{kind_of(path)}/action#", "action")
        lines = [attribute(name, value) for name, value in values.items()]
        return self._expect(200, "POST", f"{path}?action={action}", invocation, *lines)

    def delete(self, path):
        return self._expect(200, "DELETE", path)

    def plan(self, method, path, *lines, **values):
        """The first word of each step that a dry run lists: an operation's name, or `wait`."""
        lines = [*lines, *attributes(kind_of(path), values)]
        reply = self._expect(200, method, f"{path}?dry-run", *lines)
        return re.findall(r"^\d+\. (\S+)", reply.text, re.MULTILINE)
