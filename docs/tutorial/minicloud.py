"""The imaginary provider of the tutorial, in memory. Usage: minicloud.py PORT"""

import itertools
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

machines = {}
numbers = itertools.count(1)


def on_collection(method, query, body):
    if method == "POST":
        name = f"m{next(numbers)}"
        machines[name] = {"id": name, "cpus": 1, "ram_mb": 512, "power": "on"} | body
        return 201, machines[name]
    return 200, {"machines": [each for each in machines.values() if query.items() <= each.items()]}


def on_machine(method, body, name, action=None):
    if name not in machines:
        return 404, {"message": "no such machine"}
    if method == "GET":
        return 200, machines[name]
    if action:
        machines[name]["power"] = "on" if action == "start" else "off"
    elif machines[name]["power"] != "off":
        return 409, {"message": "the machine must be off"}
    elif method == "PUT":
        machines[name] |= body
    else:
        del machines[name]
    return 204, None


class Handler(BaseHTTPRequestHandler):
    def route(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        if self.headers["Authorization"] != "Bearer open-sesame":
            return 401, {"message": "wrong token"}
        url = urlsplit(self.path)
        below = url.path.split("/")[2:]
        if below:
            return on_machine(self.command, body, *below)
        return on_collection(self.command, dict(parse_qsl(url.query)), body)

    def answer(self):
        status, document = self.route()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        if document:
            self.wfile.write(json.dumps(document).encode())

    do_GET = do_POST = do_PUT = do_DELETE = answer  # noqa: N815


HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
