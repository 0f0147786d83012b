"""AWS's own clients, pointed at a gateway's EC2 front.

`with_keys` and `ec2_client` also serve as fixtures: `config = pytest.fixture(with_keys)`.
"""

import base64
import contextlib
import json

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError

from support.waiting import PATIENCE

SESSION = boto3.Session()  # keeps the parsed models
BRISKLY = {"Delay": 0.1, "MaxAttempts": int(10 * PATIENCE)}
SCRIPT = "#!/bin/sh\necho the-password\n"
ENCODED = base64.b64encode(SCRIPT.encode()).decode()
ALL_OUT = [{"IpProtocol": "-1", "IpRanges": [{"CidrIp": "0.0.0.0/0"}]}]
LISTS = """addresses images instances internet_gateways key_pairs network_interfaces route_tables
           security_group_rules security_groups snapshots subnets tags volumes vpcs"""
CLOUDS = [
    pytest.param(n, marks=pytest.mark.cloud(n)) for n in ("sandbox", "opennebula", "openstack")
]


def keys_of(user):
    return {"access_key": f"KEY-{user}", "secret_key": f"the-secret-key-of-{user}"}


def with_keys(config):
    for user, settings in config["users"].items():
        settings |= keys_of(user)
    return config


def ec2_client(gateway, user="alice", region="anywhere-1", service="ec2", secret=None):
    keys = keys_of(user)
    return SESSION.client(
        service,
        endpoint_url=f"{gateway.url.rstrip('/')}/ec2/",
        region_name=region,
        aws_access_key_id=keys["access_key"],
        aws_secret_access_key=secret or keys["secret_key"],
        config=Config(retries={"total_max_attempts": 1}, read_timeout=PATIENCE, proxies={}),
    )


@contextlib.contextmanager
def failing(code, *causes, status=None):
    with pytest.raises(ClientError) as caught:
        yield
    reply = caught.value.response
    assert reply["Error"]["Code"] == code, reply["Error"]
    assert all(cause in reply["Error"]["Message"] for cause in causes), reply["Error"]
    assert status in (None, reply["ResponseMetadata"]["HTTPStatusCode"])


def where(name, *values):
    return [{"Name": name, "Values": list(values)}]


def tags(resource_type, **values):
    listed = [{"Key": key, "Value": value} for key, value in values.items()]
    return [{"ResourceType": resource_type, "Tags": listed}]


def tags_of(described):
    return {tag["Key"]: tag["Value"] for tag in described["Tags"]}


def debian(client):
    [found] = client.describe_images(Filters=where("name", "debian-*"), Owners=["self"])["Images"]
    return found["ImageId"]


def launch(client, count=1, **more):
    wanted = {"ImageId": debian(client), "InstanceType": "t2.micro", "MinCount": count} | more
    made = client.run_instances(MaxCount=count, **wanted)
    return [each["InstanceId"] for each in made["Instances"]]


def instances(client, **selection):
    found = client.describe_instances(**selection)["Reservations"]
    return {each["InstanceId"]: each for one in found for each in one["Instances"]}


def user_data(client, vm):
    shown = client.describe_instance_attribute(InstanceId=vm, Attribute="userData")
    return shown["UserData"]["Value"]


def everything(client):
    """Each list that the front has, as JSON would give it."""
    lists = {}
    for name in LISTS.split():
        lists |= getattr(client, f"describe_{name}")()
    del lists["ResponseMetadata"]
    return json.loads(json.dumps(lists, default=str))


def wait(client, name, **selection):
    client.get_waiter(name).wait(WaiterConfig=BRISKLY, **selection)


def state_of(gateway):
    """Every byte of its state folder."""
    return b"".join(path.read_bytes() for path in (gateway.folder / "state").iterdir())
