"""oned's attribute lists: read from text or XML, and written as XML, with all its flaws."""

import re
from xml.etree import ElementTree

from clouds.opennebula.protocol import INTERNAL, Invalid, Refusal

SEPARATOR = "@^_^@"
SPACE = r"(?:\s|#.*\n)*+"
ASSIGNMENT = re.compile(rf"{SPACE}(\w+)[ \t]*=[ \t=]*", re.ASCII)
VALUE = re.compile(r'"((?:\\"|[^"])*)"|([^=#\s,\[\]]+)|(?=\n)')
CONTEXT_PIECE = re.compile(
    r"""(?P<literal>(?:[^$\\]|\\.)++)
      | \$(?P<name>\w++)(?:\[\s*(?P<member>\w+)[^\]]*\]|(?![ \t]*[=,\[\]]))
      | (?P<stray>\$)""",
    re.ASCII | re.DOTALL | re.VERBOSE,
)


def element(tag, /, *children, **leaves):
    """Nothing is escaped, as in oned."""
    inside = [*children, *(f"<{name}>{text}</{name}>" for name, text in leaves.items())]
    return f"<{tag}>{''.join(inside)}</{tag}>"


def id_list(tag, things):
    return element(tag, *(element("ID", str(thing.id)) for thing in things))


def quoted(name, value):
    if isinstance(value, dict):
        return element(name, *(quoted(*member) for member in sorted(value.items())))
    return element(name, f"<![CDATA[{value}]]>")


class Template(dict):
    """For each name, a list of values. A value is a string, or a section: a dict of strings."""

    @classmethod
    def of(cls, **values):
        return cls({name: [value] for name, value in values.items()})

    def add(self, name, value):
        self.setdefault(name.upper(), []).append(value)

    def text(self, name, default=""):
        return next((each for each in self.get(name, []) if isinstance(each, str)), default)

    def take(self, name, default=""):
        """Removes an attribute, and returns its text."""
        text = self.text(name, default)
        self.pop(name, None)
        return text

    def sections(self, name):
        return [each for each in self.get(name, []) if isinstance(each, dict)]

    def section(self, name):
        return next(iter(self.sections(name)), None)

    def split(self, names):
        """Moves some attributes to a template of their own."""
        return Template({name: self.pop(name) for name in names if name in self})

    def restricted(self, paths):
        """The first attribute here that one of the paths, such as NIC/MAC, restricts."""
        for name, _, member in (path.partition("/") for path in paths):
            if any(member in each for each in self.sections(name)) if member else name in self:
                return name
        return None

    def xml(self, root="TEMPLATE"):
        return element(root, *(quoted(name, each) for name in sorted(self) for each in self[name]))

    def stored(self):
        """What comes back from the database, which holds XML; None if that is malformed."""
        try:
            return from_xml(self.xml())
        except ElementTree.ParseError:
            return None


def tidy(text):
    return re.sub(r"\r\n?", "\n", text).strip(" \t\n")


def from_xml(source):
    """An empty element is dropped, unless it has an empty CDATA section."""
    template = Template()
    for child in ElementTree.fromstring(source.replace("<![CDATA[]]>", " ")):
        if len(child):
            template.add(child.tag, {m.tag.upper(): tidy(m.text) for m in child if m.text})
        elif child.text:
            template.add(child.tag, tidy(child.text))
    return template


class TextReader:
    """Reads `NAME=value`, `NAME="value"` and `NAME=[A=1,B=2]`."""

    def __init__(self, source):
        self._source, self._at = source, 0

    def _accept(self, pattern):
        if found := re.compile(pattern).match(self._source, self._at):
            self._at = found.end()
        return found

    def _expect(self, pattern):
        if found := self._accept(pattern):
            return found
        raise SyntaxError(f"Parse error: syntax error at column {self._at}")

    def _value(self):
        if self._accept(r".*\]\]>"):
            raise SyntaxError("Parse error.")
        found = self._expect(VALUE)
        return tidy((found[1] or found[2] or "").replace('\\"', '"'))

    def _section(self):
        section = {}
        while not self._accept(r"\s*\]"):
            if section:
                self._expect(r"\s*,")
            name = self._expect(ASSIGNMENT)[1].upper()
            section[name] = self._value()
        return section

    def template(self):
        template = Template()
        while not self._accept(rf"{SPACE}\Z"):
            name = self._expect(ASSIGNMENT)[1]
            template.add(name, self._section() if self._accept(r"\[") else self._value())
        return template


def parse(source, code=INTERNAL, prefix=""):
    try:
        return from_xml(source) if source.startswith("<") else TextReader(source).template()
    except ElementTree.ParseError:
        raise Refusal(code, f"{prefix}Parse error: XML Template malformed.") from None
    except SyntaxError as error:
        raise Refusal(code, prefix + error.msg) from None


def expand(context, look_up):
    """Replaces `$NAME` and `$NAME[MEMBER]` in a CONTEXT, which oned treats as one long string."""
    joined = SEPARATOR.join(f"{name}={value}" for name, value in sorted(context.items()))
    pieces = list(CONTEXT_PIECE.finditer(joined))
    if any(piece["stray"] for piece in pieces):
        raise Invalid(f"Error parsing: {joined}. syntax error")
    expanded = "".join(
        piece["literal"] or look_up(piece["name"].upper(), (piece["member"] or "").upper())
        for piece in pieces
    )
    pairs = (variable.partition("=") for variable in expanded.split(SEPARATOR))
    return {name: value for name, equals, value in pairs if equals}
