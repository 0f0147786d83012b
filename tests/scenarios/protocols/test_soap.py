"""SOAP 1.1 and 1.2, in the document and the rpc style."""

from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest

from support.occi import refused
from support.shelf import Mapping, reply

TITLE = "Žluť </name><mib>9</mib> &amp; ]]> \"'"
ENVELOPES = {
    11: "http://schemas.xmlsoap.org/soap/envelope/",
    12: "http://www.w3.org/2003/05/soap-envelope",
}
DISK_PARTS = {"name": "xs:string", "mib": "xs:int", "stamp": "xs:string"}
MESSAGES = {
    "List": {},
    "ListResponse": {"disks": "my:Disks"},
    "Show": {"id": "xs:string"},
    "ShowResponse": {"disk": "my:Disk"},
    "Make": DISK_PARTS,
    "MakeResponse": {"id": "xs:string"},
}


def sequence(parts):
    elements = "".join(f'<xs:element name="{n}" type="{t}"/>' for n, t in parts.items())
    return f"<xs:sequence>{elements}</xs:sequence>"


def wsdl(version, style, use):
    def element(name):
        return f"""<xs:element name="{name}">
            <xs:complexType>{sequence(MESSAGES[name])}</xs:complexType></xs:element>"""

    def message(name):
        parts = "".join(f'<part name="{n}" type="{t}"/>' for n, t in MESSAGES[name].items())
        whole = f'<part name="all" element="my:{name}"/>'
        return f'<message name="{name}">{parts if style == "rpc" else whole}</message>'

    def abstract(name):
        return f"""<operation name="{name}">
            <input message="my:{name}"/><output message="my:{name}Response"/></operation>"""

    def bound(name):
        body = f'<soap:body use="{use}" namespace="urn:shelf"/>'
        return f"""<operation name="{name}"><soap:operation soapAction="urn:shelf#{name}"/>
            <input>{body}</input><output>{body}</output></operation>"""

    operations = ["List", "Show", "Make"]
    return f"""<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" targetNamespace="urn:shelf"
        xmlns:my="urn:shelf" xmlns:xs="http://www.w3.org/2001/XMLSchema"
        xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap{"12" if version == 12 else ""}/">
      <types><xs:schema targetNamespace="urn:shelf" elementFormDefault="qualified">
        <xs:complexType name="Disk">{sequence(DISK_PARTS | {"id": "xs:string"})}</xs:complexType>
        <xs:complexType name="Disks"><xs:sequence>
          <xs:element name="item" type="xs:anyType" minOccurs="0" maxOccurs="unbounded"/>
        </xs:sequence></xs:complexType>
        {"".join(map(element, MESSAGES))}
      </xs:schema></types>
      {"".join(map(message, MESSAGES))}
      <portType name="Shelf">{"".join(map(abstract, operations))}</portType>
      <binding name="Bound" type="my:Shelf">
        <soap:binding style="{style}"/>{"".join(map(bound, operations))}
      </binding>
    </definitions>"""


def mapping(version=11, style="document", use="literal", **more):
    description = wsdl(version, style, use)
    return Mapping(description, "soap", list_at="disks/item(Disk)", show_at="disk", **more)


def envelope(version, content, status=200):
    text = f"""<e:Envelope xmlns:e="{ENVELOPES[version]}" xmlns:s="urn:shelf">
        <e:Header><s:ShowResponse/></e:Header><e:Body>{content}</e:Body></e:Envelope>"""
    return reply(text, status, "text/xml" if version == 11 else "application/soap+xml")


def element_of(call, version=11, part="Body"):
    [element] = ElementTree.fromstring(call.body).find(f"{{{ENVELOPES[version]}}}{part}")
    return element


@pytest.mark.parametrize("version", ENVELOPES)
@pytest.mark.parametrize(
    ("style", "use"), [("document", "literal"), ("rpc", "literal"), ("rpc", "encoded")]
)
def test_a_disk_is_made_and_read(connect, server, version, style, use):
    record = f"<s:name>{escape(TITLE)}</s:name><s:mib>2048</s:mib><s:id>d1</s:id>"
    answers = {
        "Make": "<s:id>d1</s:id>",
        "Show": f"<s:disk>{record}</s:disk>",
        "List": f"<s:disks><s:item>{record}</s:item></s:disks>",
    }

    def answer(call):
        name = element_of(call, version).tag.removeprefix("{urn:shelf}")
        return envelope(version, f"<s:{name}Response>{answers[name]}</s:{name}Response>")

    server.on("POST /v1", answer)
    admin = connect(mapping(version, style, use))
    disk = admin.create("storage", title=TITLE, size=2)
    assert admin.list("storage") == [disk]
    assert (admin.get(disk)["title"], admin.get(disk)["size"]) == (TITLE, 2)

    made = server.calls[0]
    name, mib, _ = parts = element_of(made, version)
    space = "{urn:shelf}" if style == "document" else ""
    assert [part.tag for part in parts] == [space + each for each in DISK_PARTS]
    assert (name.text, mib.text) == (TITLE, "2048")
    declared = mib.get("{http://www.w3.org/2001/XMLSchema-instance}type", "")
    is_encoded = f"{{{ENVELOPES[version]}}}encodingStyle" in parts.attrib
    assert declared.endswith(":int") == is_encoded == (use == "encoded")
    assert (made.headers["Content-Type"], made.headers.get("SOAPAction")) == {
        11: ("text/xml; charset=utf-8", '"urn:shelf#Make"'),
        12: ('application/soap+xml; charset=utf-8; action="urn:shelf#Make"', None),
    }[version]


def fault(version, code, status=500, subcode=None, detail=""):
    inner = f"<e:Subcode><e:Value>s:{subcode}</e:Value></e:Subcode>" if subcode else ""
    parts = {
        11: f"<faultcode>e:{code}</faultcode><faultstring>no way</faultstring>{detail}",
        12: f"""<e:Code><e:Value>e:{code}</e:Value>{inner}</e:Code>
            <e:Reason><e:Text xml:lang="en">no way</e:Text></e:Reason>""",
    }
    return envelope(version, f"<e:Fault>{parts[version]}</e:Fault>", status)


def test_faults(connect, server):
    admin = connect(
        mapping(
            protocol='dg:faultCode "Envelope/Body/Fault/detail/code"',
            errors='[] a dg:Error ; dg:means "quota" ; dg:code "Full" .',
        )
    )
    for answer, status, said in [
        (fault(11, "Client"), 400, "Client: no way"),
        (fault(11, "Client", 200), 400, "Client: no way"),
        (fault(11, "Server"), 502, "Server: no way"),
        (fault(11, "Server", detail="<detail><code>Full</code></detail>"), 403, "Full: no way"),
        (fault(12, "Sender", 400), 400, "Sender: no way"),
        (fault(12, "Receiver", subcode="Full"), 403, "Full: no way"),
        (reply("<html/>", 200, "text/html"), 502, "not a SOAP envelope"),
        (reply("<!DOCTYPE a><a/>", 200, "text/xml"), 502, "not a SOAP envelope"),
        (reply("", 401), 502, "HTTP 401 without a SOAP fault"),
        (envelope(11, ""), 502, "the reply"),
        (envelope(11, "<s:ShowResponse/>"), 502, "not ListResponse"),
        (envelope(11, "<s:ListResponse/><multiRef/>"), 502, "multi-reference"),
    ]:
        server.on(".*", answer)
        with refused(status, said):
            admin.list("storage")


def test_a_header_that_must_be_understood_is_not_passed_over(connect, server):
    def answer(version, block):
        text = envelope(version, "<s:ListResponse/>").body.decode()
        server.on(".*", reply(text.replace("<s:ShowResponse/>", block), 200, "text/xml"))

    admin = connect(mapping(protocol='dg:understands "Stamp"'))
    for version, block in [
        (11, '<s:Stamp e:mustUnderstand="1"/>'),
        (11, '<s:Partial e:mustUnderstand="0"/>'),
        (11, '<s:Partial e:mustUnderstand="1" e:actor="urn:proxy"/>'),
    ]:
        answer(version, block)
        assert admin.list("storage") == []
    for version, value in (11, "1"), (12, "true"):
        answer(version, f'<s:Partial e:mustUnderstand="{value}"/>')
        with refused(502, "header Partial must be understood"):
            admin.list("storage")


def test_a_session_goes_in_the_envelopes_header(connect, server):
    protocol = """dg:signIn "login" ; dg:loginUrl "/login" ; dg:loginType "text/xml" ;
        dg:loginBody "<login>${credentials.key}</login>" ; dg:token "Envelope/Body/session" ;
        dg:soapHeader "<session>${token}</session>" ; dg:expired "Stale" """
    server.on("POST /v1/login", envelope(11, "<session>a&lt;b</session>"))
    server.on("POST /v1", envelope(11, "<s:ListResponse/>"))
    server.on("POST /v1", fault(11, "Stale"), times=1)
    assert connect(mapping(protocol=protocol), credentials={"key": "k"}).list("storage") == []
    assert server.actions() == ["POST /v1/login", "POST /v1"] * 2
    assert element_of(server.calls[-1], part="Header").text == "a<b"
    assert "Authorization" not in server.calls[-1].headers
