"""The EC2 front, through Debian's aws command."""

import importlib.util
import json
import shlex
import subprocess
import sys

import pytest

from support.aws import CLOUDS, keys_of, with_keys
from support.gateway import environment
from support.places import CHECKOUT

config = pytest.fixture(with_keys)


@pytest.fixture(scope="session")
def command(tmp_path_factory):
    if not importlib.util.find_spec("awscli"):
        pytest.skip("awscli is not installed beside this Python")
    keys = keys_of("alice")
    settings = {
        "AWS_ACCESS_KEY_ID": keys["access_key"],
        "AWS_SECRET_ACCESS_KEY": keys["secret_key"],
        "AWS_DEFAULT_REGION": "anywhere-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_PAGER": "",
    }
    with subprocess.Popen(
        [sys.executable, "-P", CHECKOUT / "tests/support/aws_command.py"],
        env=environment(tmp_path_factory.mktemp("aws"), settings),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield process


@pytest.fixture
def aws(command, gateway):
    """Runs `aws ec2 …`, and gives what it prints; or with `fails`, expects that error."""

    def run(line, fails=None):
        arguments = ["--endpoint-url", f"{gateway.url.rstrip('/')}/ec2/", "ec2", *shlex.split(line)]
        print(json.dumps(arguments), file=command.stdin, flush=True)
        status, output, errors = json.loads(command.stdout.readline())
        assert (status and fails in errors) if fails else not status, errors
        return json.loads(output or "null")

    return run


@pytest.mark.parametrize("name", CLOUDS)
def test_machines_live_their_whole_life(name, aws, alice, adapter):
    before = adapter.inventory()
    assert "PRIVATE KEY" in aws("create-key-pair --key-name k --key-type ed25519")["KeyMaterial"]
    [image] = aws("describe-images --filters Name=name,Values=debian-* --query Images[].ImageId")
    made = aws(
        f"run-instances --image-id {image} --instance-type t2.micro --count 2 --key-name k"
        " --tag-specifications ResourceType=instance,Tags=[{Key=tier,Value=front}]"
    )["Instances"]
    vm, other = sorted(each["InstanceId"] for each in made)
    aws(f"wait instance-running --instance-ids {vm} {other}")
    paged = "describe-instances --page-size 1 --query Reservations[].Instances[].InstanceId"
    assert aws(f"{paged} --filters Name=tag:tier,Values=front") == [vm, other]
    aws(f"terminate-instances --instance-ids {other}")
    [path] = alice.list("compute")

    zone = made[0]["Placement"]["AvailabilityZone"]
    volume = aws(f"create-volume --availability-zone {zone} --size 1")["VolumeId"]
    aws(f"wait volume-available --volume-ids {volume}")
    aws(f"attach-volume --volume-id {volume} --instance-id {vm} --device /dev/sdf")
    aws(f"wait volume-in-use --volume-ids {volume}")
    assert len(adapter.compute(path)["volumes"]) == 1
    aws(f"delete-volume --volume-id {volume}", fails="VolumeInUse")
    aws(f"detach-volume --volume-id {volume}")
    aws(f"delete-volume --volume-id {volume}")
    aws(f"wait volume-deleted --volume-ids {volume}")

    aws(f"stop-instances --instance-ids {vm}")
    aws(f"wait instance-stopped --instance-ids {vm}")
    aws(f"modify-instance-attribute --instance-id {vm} --instance-type t3.medium")
    aws(f"start-instances --instance-ids {vm}")
    aws(f"wait instance-status-ok --instance-ids {vm}")
    actual = adapter.compute(path)
    assert (actual["state"], actual["memory"] >= 4) == ("running", True)
    aws(f"reboot-instances --instance-ids {vm}")

    aws(f"terminate-instances --instance-ids {vm}")
    aws(f"wait instance-terminated --instance-ids {vm} {other}")
    aws("delete-key-pair --key-name k")
    assert adapter.inventory() == before
