"""One gateway on the sandbox for all the tests of a module, and requests sent to it as bytes."""

import base64
import http.client
import socket
from urllib.parse import urlsplit

from support.gateway import configuration, serving, token_of
from support.occi import Reply
from support.waiting import PATIENCE

SANDBOX = {
    "mapping": "sandbox",
    "images": {"debian-12": "sandbox-linux"},
    "delay": 0,
    "capacity": 1000,
}


def serving_sandbox(dragoman, folder):
    return serving(dragoman, configuration(box=SANDBOX), folder)


def basic(user, password=None):
    credentials = f"{user}:{password or token_of(user)}"
    return "Basic " + base64.b64encode(credentials.encode()).decode()


def send(url, request):
    """Sends a whole request as it is. The Reply also has the `reason` of its status line."""
    address = urlsplit(url)
    with socket.create_connection((address.hostname, address.port), PATIENCE) as connection:
        connection.sendall(request.encode())
        response = http.client.HTTPResponse(connection, method=request.split()[0])
        response.begin()
        reply = Reply(response)
    reply.reason = response.reason
    return reply
