"""The EC2 front beside OCCI's JSON: the same machines, from the same gateway."""

import contextlib
import http.client
import json
from urllib.parse import urlsplit

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from clouds.ec2_adapter import ec2_provider
from contenders import race
from support import aws, gateway


class Caller:
    """Sends one request again and again. Each reply must hold `mark` `times` times."""

    def __init__(self, running, request, mark, times):
        self.process = running.process
        self._host = urlsplit(running.url).netloc
        self._request, self._mark, self._times = request, mark, times

    def work(self, count):
        with contextlib.closing(http.client.HTTPConnection(self._host)) as connection:
            for _ in range(count):
                connection.request(*self._request)
                body = connection.getresponse().read()
                assert body.count(self._mark) == self._times, body[:500]


def signed(running, form):
    request = AWSRequest("POST", f"{running.url}/ec2/", data=f"Version=2016-11-15&{form}")
    SigV4Auth(Credentials(*aws.keys_of("admin").values()), "ec2", "aws").add_auth(request)
    return "POST", "/ec2/", request.data, dict(request.headers)


def with_keys(stand_type):
    class Stand(stand_type):
        def _start_gateway(self, dragoman, credentials):
            config = gateway.configuration(aws=ec2_provider(self.ec2.url, credentials))
            serving = gateway.serving(dragoman, aws.with_keys(config), self.folder)
            self.gateway = self._keep(serving)
            self.client = self.gateway.client("admin")
            self.client.get("/-/")

    return Stand


def measure(stand_type, dragoman, reply, path, machines):
    """CPU microseconds for a call of each front, EC2's first. `path` is one machine's, or all's."""
    with contextlib.ExitStack() as running:
        stand = with_keys(stand_type)(running, dragoman, reply)
        form = "Action=DescribeInstances"
        if machines == 1:
            listed = aws.ec2_client(stand.gateway, "admin", "aws").describe_instances()
            form += f"&InstanceId.1={listed['Reservations'][0]['Instances'][0]['InstanceId']}"
        ours = Caller(stand.gateway, signed(stand.gateway, form), b"<name>running<", machines)
        headers = stand.client.headers | {"Accept": "application/occi+json"}
        mark = json.dumps("occi.compute.cores").encode()
        theirs = Caller(stand.gateway, ("GET", path, None, headers), mark, machines)
        return race([ours, theirs], stand.ec2, 1000 if machines == 1 else 3)
