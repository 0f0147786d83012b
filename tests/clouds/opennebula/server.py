"""The stand-in on the wire: XML-RPC as oned's library, xmlrpc-c 1.33, speaks it."""

import contextlib
import inspect
import re
import threading
import xmlrpc.client
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.parsers.expat import ExpatError
from xml.sax.saxutils import escape
from xmlrpc.client import Fault

from clouds.opennebula.protocol import METHODS, Invalid, Refusal

TYPE_NAMES = {int: "integer", bool: "boolean", str: "a string"}
BEYOND_THE_PLANE = re.compile("[\U00010000-\U0010ffff]")
NOT_A_CALL = "Call XML not a proper XML-RPC call."
NOT_UTF_8 = "UTF-8 string contains a character not in the Basic Multilingual Plane"


def value(content):
    tag = {bool: "boolean", int: "i4", str: "string"}[type(content)]
    text = escape(content) if tag == "string" else int(content)
    return f"<value><{tag}>{text}</{tag}></value>\r\n"


def envelope(*values):
    array = f"<array><data>\r\n{''.join(values)}</data></array>"
    body = f"<params>\r\n<param><value>{array}</value></param>\r\n</params>"
    prolog = '<?xml version="1.0" encoding="UTF-8"?>'
    return f"{prolog}\r\n<methodResponse>\r\n{body}\r\n</methodResponse>\r\n"


def refusal_reply(name, refusal):
    fields = False, f"[{name}] {refusal.message}", refusal.code, refusal.object_id
    return envelope(*map(value, fields), "<value><i8>-1</i8></value>\r\n")


def read_call(body):
    try:
        parameters, name = xmlrpc.client.loads(body)
    except (ExpatError, ValueError, TypeError, xmlrpc.client.Error):
        raise Fault(-503, f"{NOT_A_CALL}  Call is not valid XML.") from None
    if any(BEYOND_THE_PLANE.search(each) for each in parameters if isinstance(each, str)):
        raise Fault(-503, f"{NOT_A_CALL}  {NOT_UTF_8}")
    if name not in METHODS:
        raise Fault(-506, f"Method '{name}' not defined")
    if not parameters:
        raise Fault(-500, "Unexpected error executing code for particular method")
    return name, parameters


def check_type(given, wanted):
    if type(given) is not wanted:
        raise Fault(-501, f"Parameter that is supposed to be {TYPE_NAMES[wanted]} is not")
    return given


def arguments_for(function, given):
    """Parameters beyond those that a method takes are ignored."""
    _caller, *wanted = inspect.signature(function).parameters.values()
    if len(given) < sum(each.default is each.empty for each in wanted):
        raise Fault(-501, "Not enough parameters")
    return [check_type(each, its.annotation) for each, its in zip(given, wanted, strict=False)]


def perform(daemon, name, session, *given):
    function, code_for_invalid = METHODS[name]
    try:
        with daemon.up_to_date():
            caller = daemon.authenticate(check_type(session, str))
            result = function(caller, *arguments_for(function, given))
    except Invalid as cause:
        return refusal_reply(name, Refusal(code_for_invalid, str(cause)))
    except Refusal as refusal:
        return refusal_reply(name, refusal)
    if BEYOND_THE_PLANE.search(str(result)):
        raise Fault(-500, f"Unexpected error executing code for particular method.  {NOT_UTF_8}")
    return envelope(value(True), value(result), value(0))


def answer(daemon, body):
    try:
        name, parameters = read_call(body)
        return perform(daemon, name, *parameters).encode()
    except Fault as fault:
        return xmlrpc.client.dumps(fault).encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.send_error(HTTPStatus.METHOD_NOT_ALLOWED)

    def do_POST(self):
        if "Content-Length" not in self.headers:
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
            return
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path != "/RPC2":
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        reply = answer(self.server.oned, body)
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-type", "text/xml; charset=utf-8")
        self.send_header("Content-length", len(reply))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextlib.contextmanager
def serving(daemon):
    """Serves a daemon on loopback, and yields its endpoint."""
    with Server(("127.0.0.1", 0), Handler) as server:
        server.oned = daemon
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/RPC2"
        finally:
            server.shutdown()
