"""Each way of giving the gateway AWS keys, against an EC2 that checks signatures."""

import json
import re
import shlex
from datetime import UTC, datetime, timedelta

import pytest

from clouds.moto import ALLOW_ALL, REGION, connect
from support.gateway import Gateway, write_configuration
from support.occi import refused
from support.waiting import eventually


@pytest.fixture
def provider(config):
    """The provider's settings, without credentials."""
    del config["providers"]["aws"]["credentials"]
    return config["providers"]["aws"]


@pytest.fixture
def gateway_with(dragoman, config, provider, tmp_path):
    """A gateway with these environment variables, at home in `tmp_path`."""

    def prepare(**variables):
        path = write_configuration(tmp_path, config)
        return Gateway([dragoman, "serve", "-c", path], tmp_path, variables)

    return prepare


@pytest.fixture
def aws_folder(tmp_path):
    (tmp_path / ".aws").mkdir()
    return tmp_path / ".aws"


@pytest.fixture
def new_session(cloud):
    """Makes temporary keys, which are good only with their token."""
    iam = connect("iam", cloud.url, cloud.credentials)
    user = {"AWS": iam.get_user(UserName="tester")["User"]["Arn"]}
    statement = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": user}
    trust = json.dumps(ALLOW_ALL | {"Statement": [statement]})
    role = iam.create_role(RoleName="gateway", AssumeRolePolicyDocument=trust)["Role"]
    iam.put_role_policy(RoleName="gateway", PolicyName="all", PolicyDocument=json.dumps(ALLOW_ALL))
    sts = connect("sts", cloud.url, cloud.credentials)
    return lambda: sts.assume_role(RoleArn=role["Arn"], RoleSessionName="test")["Credentials"]


@pytest.fixture
def process_prints(aws_folder):
    """Sets what the default profile's credential_process prints from now on."""
    output, draft = aws_folder / "the keys.json", aws_folder / "draft"
    command = shlex.join(["cat", str(output)])
    (aws_folder / "config").write_text(f"[default]\ncredential_process = {command}\n")

    def publish(session, lasting):
        end = datetime.now(UTC) + timedelta(seconds=lasting)
        draft.write_text(json.dumps(session | {"Version": 1, "Expiration": end.isoformat()}))
        draft.replace(output)
        return end

    return publish


def profile(name, access_key, secret_key):
    return f"[{name}]\naws_access_key_id = {access_key}\naws_secret_access_key = {secret_key}\n"


def key_in_use(gateway, proxy):
    """The access key that signs a request which EC2 accepts."""
    gateway.client("admin").list("compute")
    headers = {name.lower(): value for name, value in proxy.calls[-1].headers.items()}
    return re.search(r"Credential=(\w+)/", headers["authorization"])[1]


def test_environment_variables(gateway_with, provider, cloud):
    del provider["region"]
    machine = cloud.launch()
    with gateway_with(
        AWS_ACCESS_KEY_ID=cloud.credentials["access_key"],
        AWS_SECRET_ACCESS_KEY=cloud.credentials["secret_key"],
        AWS_REGION=REGION,
    ) as gateway:
        assert gateway.client("admin").list("compute") == [machine]


def test_a_session_token(gateway_with, new_session, proxy):
    session = new_session()
    with gateway_with(
        AWS_ACCESS_KEY_ID=session["AccessKeyId"],
        AWS_SECRET_ACCESS_KEY=session["SecretAccessKey"],
        AWS_SESSION_TOKEN=session["SessionToken"],
    ) as gateway:
        assert key_in_use(gateway, proxy) == session["AccessKeyId"]
        assert session["SessionToken"] in proxy.calls[-1].headers.values()


def test_a_named_profile_in_a_windows_file(gateway_with, provider, aws_folder, cloud, proxy):
    del provider["region"]
    text = profile("default", "WRONG", "wrong") + "\n" + profile("work", **cloud.credentials)
    (aws_folder / "credentials").write_text(text, encoding="utf-8-sig", newline="\r\n")
    (aws_folder / "config").write_text(f"[profile work]\nregion = {REGION}\n")
    with gateway_with(AWS_PROFILE="work") as gateway:
        assert key_in_use(gateway, proxy) == cloud.credentials["access_key"]


def test_rotated_keys_are_picked_up_without_a_failed_request(
    gateway_with, aws_folder, cloud, proxy
):
    (aws_folder / "credentials").write_text(profile("default", **cloud.credentials))
    iam = connect("iam", cloud.url, cloud.credentials)
    with gateway_with() as gateway:
        assert key_in_use(gateway, proxy) == cloud.credentials["access_key"]
        key = iam.create_access_key(UserName="tester")["AccessKey"]
        text = profile("default", key["AccessKeyId"], key["SecretAccessKey"])
        (aws_folder / "credentials").write_text(text)
        cloud.revoke_key()
        assert key_in_use(gateway, proxy) == key["AccessKeyId"]


def test_a_credential_process_runs_again_before_its_keys_expire(
    gateway_with, process_prints, new_session, proxy
):
    lasting, brief, following = new_session(), new_session(), new_session()
    process_prints(lasting, 3600)
    with gateway_with() as gateway:
        assert key_in_use(gateway, proxy) == lasting["AccessKeyId"]
        end = process_prints(brief, 10)
        assert key_in_use(gateway, proxy) == lasting["AccessKeyId"]

        proxy.refuse("DescribeInstances", "RequestExpired", times=1)
        assert key_in_use(gateway, proxy) == brief["AccessKeyId"]

        process_prints(following, 3600)
        eventually(lambda: key_in_use(gateway, proxy) == following["AccessKeyId"])
        assert datetime.now(UTC) < end


def test_a_failing_credential_process_matters_only_once_its_keys_expire(
    gateway_with, process_prints, new_session, aws_folder, proxy
):
    session = new_session()
    process_prints(session, 3600)
    with gateway_with() as gateway:
        key_in_use(gateway, proxy)
        end = process_prints(session, 6)
        proxy.refuse("DescribeInstances", "RequestExpired", times=1)
        key_in_use(gateway, proxy)

        (aws_folder / "the keys.json").unlink()
        eventually(lambda: key_in_use(gateway, proxy) and "keeping the present keys" in gateway.log)

        eventually(lambda: datetime.now(UTC) > end)
        with refused(503, "credential_process failed: cat exited with status 1"):
            gateway.client("admin").list("compute")
        assert session["SecretAccessKey"] not in gateway.log
        assert session["SessionToken"] not in gateway.log


def test_without_credentials_it_names_what_it_tried(cli, config, provider, tmp_path):
    result = cli("serve", "-c", write_configuration(tmp_path, config))
    assert result.returncode != 0
    assert re.search(r"dragoman\.yaml:\d+: provider aws: found no AWS credentials", result.stderr)
    assert "AWS_ACCESS_KEY_ID" in result.stderr
    assert f"{tmp_path}/.aws/credentials" in result.stderr
