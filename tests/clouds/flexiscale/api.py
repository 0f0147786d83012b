"""The stand-in's SOAP side. A call's action is its operation's name, such as `createServer`.

Where Flexiant's published schema is at hand, every request is validated against it.
"""

import base64
import functools
import re

from lxml import etree

from clouds import proxy
from clouds.stand_in import StandIn
from support.places import SHARED

SOAP, API = "http://schemas.xmlsoap.org/soap/envelope/", "http://extility.flexiant.net"
PUBLISHED = SHARED / "descriptions/wsdl"
CREDENTIALS = {"customer": "the-customer", "username": "me@example.org", "password": "the-password"}
SIGNED = "Basic " + base64.b64encode("{}/{}:{}".format(*CREDENTIALS.values()).encode()).decode()
LISTS = {"resourceKey", "disks", "nics", "sshKeyUUIDList", "filterConditions"}
PAGE = 150  # the system may give fewer records than are asked for


@functools.cache
def published_schema():
    path = PUBLISHED / "UserAPI_schema1.xsd"
    return etree.XMLSchema(file=str(path)) if path.exists() else None


def snake(name):
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def read(element):
    if not len(element):
        return element.text or ""
    fields = {}
    for child in element:
        if child.tag in LISTS:
            fields.setdefault(child.tag, []).append(read(child))
        else:
            fields[child.tag] = read(child)
    return fields


def write(parent, name, value):
    for item in value if isinstance(value, list) else [value]:
        element = etree.SubElement(parent, name)
        if name == "list":
            type_ = item["resourceType"].lower().replace("sshkey", "sshKey")
            element.set("{http://www.w3.org/2001/XMLSchema-instance}type", f"ns2:{type_}")
        if isinstance(item, dict):
            for field, its_value in item.items():
                write(element, field, its_value)
        else:
            element.text = str(item)


def envelope(status, name, content):
    root = etree.Element(f"{{{SOAP}}}Envelope", nsmap={"S": SOAP, "ns2": API})
    write(root, f"{{{SOAP}}}Body", {name: content})
    return proxy.Reply(status, etree.tostring(root), {"Content-Type": "text/xml; charset=utf-8"})


def matches(record, field, value, condition="IS_EQUAL_TO"):
    assert condition == "IS_EQUAL_TO"
    outer, _, inner = field.partition(".")
    return value in (
        [each[inner] for each in record.get(outer, ())] if inner else [record.get(outer)]
    )


class Call(proxy.Call):
    def __init__(self, *request):
        super().__init__(*request)
        [self.message] = etree.fromstring(self.body).find(f"{{{SOAP}}}Body")
        self.action = etree.QName(self.message).localname
        self.is_read = self.action == "listResources"
        self.inputs = {snake(name): value for name, value in read(self.message).items()}


class FlexiScale(StandIn):
    call_type = Call

    def __init__(self, account):
        super().__init__(account)
        self.invalid = []  # what the published schema says against the calls so far

    def fault_reply(self, fault):
        detail = {f"{{{API}}}{fault.code}": {"message": fault.message}}
        content = {"faultcode": "S:Server", "faultstring": fault.message, "detail": detail}
        return envelope(fault.status, f"{{{SOAP}}}Fault", content)

    def carry_out(self, call):
        schema = published_schema()
        if schema and not schema.validate(call.message):
            self.invalid.append(f"{call.action}: {schema.error_log}")
        if call.headers.get("Authorization") != SIGNED:
            return proxy.Reply(401, b"")
        if call.is_read:
            content = {"resourcesList": self._list(**call.inputs)}
        else:
            content = {"job": getattr(self.account, snake(call.action))(**call.inputs)}
        return envelope(200, f"{{{API}}}{call.action}Response", content)

    def _list(self, resource_type, search_filter=None, query_limit=None):
        customer, limit = self.account, query_limit or {}
        conditions = (search_filter or {}).get("filterConditions", ())
        records = customer.jobs if resource_type == "JOB" else customer.all(resource_type)
        records = [r for r in records if all(matches(r, **each) for each in conditions)]
        if limit.get("orderBy") == {"fieldName": "resourceCreateDate", "sortOrder": "DESC"}:
            records.reverse()
        page = records[int(limit.get("from", 0)) :][: min(int(limit.get("maxRecords", PAGE)), PAGE)]
        return {"list": [self._shown(each) for each in page], "totalCount": len(records)}

    def _shown(self, record):
        if record["resourceType"] != "SERVER":
            return record
        parts = self.account.parts
        return record | {"disks": parts("DISK", record), "nics": parts("NIC", record)}
