"""Each style of paging gives the whole list, or fails it."""

import pytest

from support.occi import native, refused
from support.shelf import Mapping, openapi, reply

IDS = list("abcde")
LIST = "GET /v1/disks"


def page(start, **more):
    return {"disks": [{"id": each} for each in IDS[start : start + 2]]} | more


def leading_on(spell):
    """Pages of two, each of which says how to ask for the next."""

    def answer(call):
        start = int(call.query.get("page", 0))
        return spell(page(start), start + 2) if start + 2 < len(IDS) else reply(page(start))

    return answer


def in_body(pattern):
    return leading_on(lambda body, start: reply(body | {"next": pattern.format(start)}))


def in_header(body, start):
    links = f'</v1/disks?page=0>; title="a, rel=next"; rel=first, <?page={start}>; REL="last next"'
    return reply(body, Link=links)


def by_number(call):
    return reply(page(2 * int(call.query["page"]) - 2))


STYLES = {
    "token": ('dg:pageToken "next" ; dg:pageInput "page" ;', in_body("{}"), [None, "2", "4"]),
    "link": ('dg:nextLink "next" ;', in_body("/v1/disks?page={}"), [None, "2", "4"]),
    "Link header": ('dg:nextLink "header:Link" ;', leading_on(in_header), [None, "2", "4"]),
    "a link's parameter": (
        'dg:nextLink "next" ; dg:pageInput "page" ;',
        in_body("/elsewhere?page={}"),
        [None, "2", "4"],
    ),
    "number": ('dg:pageNumber "page" ;', by_number, ["1", "2", "3", "4"]),
    "number and size": ('dg:pageNumber "page" ; dg:pageSize 2 ;', by_number, ["1", "2", "3"]),
    "offset": (
        'dg:pageOffset "page" ;',
        lambda call: reply(page(int(call.query["page"]))),
        ["0", "2", "4", "5"],
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_every_page_is_read(connect, server, style):
    paging, answer, asked = STYLES[style]
    server.on(LIST, answer)
    admin = connect(Mapping(openapi(), paging=paging))
    assert [native(path) for path in admin.list("storage")] == IDS
    assert [(call.action, call.query.get("page")) for call in server.calls] == [
        (LIST, each) for each in asked
    ]

    server.on(LIST, reply({}, 400), when=lambda call: call.query.get("page") == asked[1])
    with refused(400, "List failed"):
        admin.list("storage")


def test_a_link_is_followed_only_within_the_endpoint(connect, server):
    admin = connect(Mapping(openapi(), paging='dg:nextLink "next" ;'))
    server.on(LIST, in_body(server.url + "/v1/disks?page={}"))
    assert len(admin.list("storage")) == len(IDS)

    with type(server)() as other:
        here = server.url.removeprefix("http://")
        for outside in [
            f"{other.url}/v1/disks",
            f"http://{here}@{other.url.removeprefix('http://')}/v1/disks",
            f"https://{here}/v1/disks",
            "/v1-other/disks",
            "/v1/../disks",
            "/v1/%2e%2e/disks",
        ]:
            server.calls.clear()
            server.on(LIST, reply(page(0, next=outside)))
            with refused(502, "leaves the provider's endpoint"):
                admin.list("storage")
            assert (server.actions(), other.calls) == ([LIST], [])


def test_a_page_that_leads_to_itself_fails_the_list(connect, server):
    server.on(LIST, reply(page(0, next="?page=1")))
    with refused(502, "do not end"):
        connect(Mapping(openapi(), paging='dg:nextLink "next" ;')).list("storage")


def test_a_read_pages_in_one_way(complaint):
    paging = 'dg:nextLink "next" ; dg:pageNumber "page" ;'
    assert "two ways to page" in complaint(Mapping(openapi(), paging=paging))
