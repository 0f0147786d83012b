"""A fault's code and message are found by the mapping's paths, in any encoding."""

import pytest

from support.occi import refused
from support.shelf import Mapping, openapi, reply

FULL = '[] a dg:Error ; dg:means "quota" ; dg:code "full", "402" .'
ENVELOPES = {
    "JSON": (
        'dg:faultCode "absent", "errors/code" ; dg:faultMessage "errors[code=full]/text"',
        reply({"errors": [{"code": "full", "text": "no\nroom"}]}, 400),
    ),
    "named by its key": (
        'dg:faultCode "name(*)" ; dg:faultMessage "*/message"',
        reply({"full": {"code": 400, "message": "no room"}}, 400),
    ),
    "XML": (
        'dg:faultCode "fault/code" ; dg:faultMessage "fault/text"',
        reply('<fault code="full"><text lang="en">no room</text></fault>', 400, "text/xml"),
    ),
    "a header and text": (
        'dg:faultCode "header:X-Error" ; dg:faultMessage "text()"',
        reply("no room\n", 400, "text/plain", X_Error="full"),
    ),
    "the status": ('dg:faultMessage "why"', reply({"why": "no room"}, 402)),
}


@pytest.mark.parametrize("envelope", ENVELOPES)
def test_a_fault_gets_its_meaning(connect, server, envelope):
    protocol, fault = ENVELOPES[envelope]
    server.on("POST /v1/disks", fault)
    with refused(403, "no room"):
        connect(Mapping(openapi(), protocol=protocol, errors=FULL)).create(
            "storage", title="a", size=1
        )


def test_what_is_not_the_providers_word_does_not_mean_gone(connect, server):
    errors = '[] a dg:Error ; dg:means "missing" ; dg:code "gone" .'
    admin = connect(Mapping(openapi(), protocol='dg:faultCode "e"', errors=errors))
    server.on(".*", reply({"e": "gone"}, 404))
    with refused(404):
        admin.get("/storage/shelf_a")
    server.on(".*", reply('<!DOCTYPE e [<!ENTITY x "gone">]><e>&x;</e>', 404, "text/xml"))
    with refused(502, "HTTP 404 without an error"):
        admin.get("/storage/shelf_a")
