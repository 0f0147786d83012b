"""EC2 as moto plays it: on loopback, checking signatures and launch parameters."""

import json
import os
import re
import subprocess
import urllib.request
from pathlib import Path

import boto3
from botocore.config import Config

from support.occi import native
from support.waiting import eventually

REGION = "us-east-1"
IMAGES = Path(__file__).with_name("images.json")
X86_IMAGE, ARM_IMAGE, OWN_IMAGE = (image["ami_id"] for image in json.loads(IMAGES.read_text()))
SWITCHES = {
    "MOTO_AMIS_PATH": str(IMAGES),
    "MOTO_EC2_ENABLE_INSTANCE_TYPE_VALIDATION": "true",
    "MOTO_ENABLE_AMI_VALIDATION": "true",
    "MOTO_ENABLE_KEYPAIR_VALIDATION": "true",
}
ALLOW_ALL = {
    "Version": "2012-10-17",
    "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}],
}
NO_KEY = {"access_key": "none", "secret_key": "none"}


def shut_out_real_accounts():
    """Keeps the developer's own AWS account and proxies out of every process that tests start."""
    for name in list(os.environ):
        if name.startswith("AWS_") or name.lower().endswith("_proxy"):
            del os.environ[name]
    os.environ.update(
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        AWS_EC2_METADATA_DISABLED="true",
    )


def connect(service, url, credentials):
    return boto3.client(
        service,
        endpoint_url=url,
        region_name=REGION,
        aws_access_key_id=credentials["access_key"],
        aws_secret_access_key=credentials["secret_key"],
        config=Config(retries={"total_max_attempts": 1}),
    )


def tags(resource):
    return {tag["Key"]: tag["Value"] for tag in resource.get("Tags", [])}


def where(name, value):
    return {"Filters": [{"Name": name, "Values": [value]}]}


class Moto:
    """A moto server, running for the length of a `with` block."""

    def __init__(self, log):
        self.catalog = {}  # replies that never change, kept for the fault proxy
        self._log = log

    def __enter__(self):
        with self._log.open("w") as log:
            command = ["moto_server", "--host", "127.0.0.1", "--port", "0"]
            self._process = subprocess.Popen(
                command, env=os.environ | SWITCHES, stdout=log, stderr=log
            )
        try:
            self.url = eventually(self._announced_url)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

    def _announced_url(self):
        log = self._log.read_text()
        assert self._process.poll() is None, log
        return (found := re.search(r"(http://127\.0\.0\.1:\d+)\D", log)) and found[1]

    def _control(self, command, body=b""):
        url, headers = f"{self.url}/moto-api/{command}", {"Content-Type": "text/plain"}
        urllib.request.urlopen(urllib.request.Request(url, body, headers)).close()

    def fresh_account(self):
        """Forgets everything, and makes the one key whose signatures are accepted."""
        self._control("reset")
        return self._open_account(NO_KEY)

    def second_account(self):
        """One beside the fresh one, with a key and resources of its own."""
        self._control("reset-auth", b"1")
        role = connect("sts", self.url, NO_KEY).assume_role(
            RoleArn="arn:aws:iam::222222222222:role/founder", RoleSessionName="founding"
        )
        return self._open_account(NO_KEY | {"access_key": role["Credentials"]["AccessKeyId"]})

    def _open_account(self, founder):
        self._control("reset-auth", b"3")  # unchecked calls: just enough to make the key
        iam = connect("iam", self.url, founder)
        iam.create_user(UserName="tester")
        iam.put_user_policy(
            UserName="tester", PolicyName="all", PolicyDocument=json.dumps(ALLOW_ALL)
        )
        key = iam.create_access_key(UserName="tester")["AccessKey"]
        return Account(
            self.url, {"access_key": key["AccessKeyId"], "secret_key": key["SecretAccessKey"]}
        )


class Account:
    """EC2 asked directly, past the gateway and the proxy. Resources go by id or by OCCI path."""

    def __init__(self, url, credentials):
        self.url, self.credentials = url, credentials
        self.ec2 = connect("ec2", url, credentials)

    def revoke_key(self):
        iam = connect("iam", self.url, self.credentials)
        iam.delete_access_key(UserName="tester", AccessKeyId=self.credentials["access_key"])

    def launch(self, instance_type="t3.micro", **options):
        """Starts a machine behind the gateway's back, and returns its OCCI path."""
        reply = self.ec2.run_instances(
            ImageId=X86_IMAGE, InstanceType=instance_type, MinCount=1, MaxCount=1, **options
        )
        return f"/compute/aws_{reply['Instances'][0]['InstanceId']}"

    def add_volume(self, zone=f"{REGION}a"):
        return f"/storage/aws_{self.ec2.create_volume(Size=1, AvailabilityZone=zone)['VolumeId']}"

    def add_subnet(self, vpc, block, zone=f"{REGION}a"):
        reply = self.ec2.create_subnet(VpcId=vpc, CidrBlock=block, AvailabilityZone=zone)
        return f"/network/aws_{reply['Subnet']['SubnetId']}"

    def add_vpc(self, block):
        return self.ec2.create_vpc(CidrBlock=block)["Vpc"]["VpcId"]

    def instance(self, path):
        reply = self.ec2.describe_instances(InstanceIds=[native(path)])
        return reply["Reservations"][0]["Instances"][0]

    def state(self, path):
        return self.instance(path)["State"]["Name"]

    def instance_type(self, path):
        """The catalog's entry for a machine's type."""
        names = [self.instance(path)["InstanceType"]]
        return self.ec2.describe_instance_types(InstanceTypes=names)["InstanceTypes"][0]

    def size(self, path):
        """A machine's cores and MiB."""
        entry = self.instance_type(path)
        return entry["VCpuInfo"]["DefaultVCpus"], entry["MemoryInfo"]["SizeInMiB"]

    def volume(self, path):
        return self.ec2.describe_volumes(VolumeIds=[native(path)])["Volumes"][0]

    def holders(self, volume):
        """The ids of the machines that a volume is attached to."""
        return [each["InstanceId"] for each in self.volume(volume).get("Attachments", [])]

    def subnet(self, path):
        return self.ec2.describe_subnets(SubnetIds=[native(path)])["Subnets"][0]

    def interface(self, path):
        reply = self.ec2.describe_network_interfaces(NetworkInterfaceIds=[native(path)])
        return reply["NetworkInterfaces"][0]

    def first_interface(self, machine):
        interfaces = self.instance(machine)["NetworkInterfaces"]
        return next(each for each in interfaces if each["Attachment"]["DeviceIndex"] == 0)

    def interfaces(self, name, value):
        """Those that fit a filter. EC2 deletes a first one with its machine; moto may not."""
        found = self.ec2.describe_network_interfaces(**where(name, value))["NetworkInterfaces"]
        living = {each["InstanceId"] for each in self.machines()}
        return [
            each
            for each in found
            if each.get("Attachment", {}).get("DeviceIndex") != 0
            or each["Attachment"]["InstanceId"] in living
        ]

    def address(self, path):
        return self.ec2.describe_addresses(PublicIps=[native(path)])["Addresses"][0]

    def group(self, path):
        return self.ec2.describe_security_groups(GroupIds=[native(path)])["SecurityGroups"][0]

    def groups(self, machine):
        return {each["GroupId"] for each in self.first_interface(machine)["Groups"]}

    def admits(self, group):
        """A group's inbound IPv4 rules, each as protocol, first port, last port and range."""
        return {
            (rule["IpProtocol"], rule.get("FromPort", -1), rule.get("ToPort", -1), block["CidrIp"])
            for rule in self.group(group)["IpPermissions"]
            for block in rule["IpRanges"]
        }

    def gateways(self, vpc):
        reply = self.ec2.describe_internet_gateways(**where("attachment.vpc-id", vpc))
        return [each["InternetGatewayId"] for each in reply["InternetGateways"]]

    def routes(self, vpc):
        """The gateway for each destination."""
        tables = self.ec2.describe_route_tables(**where("vpc-id", vpc))["RouteTables"]
        routes = [route for table in tables for route in table["Routes"]]
        return {route["DestinationCidrBlock"]: route.get("GatewayId") for route in routes}

    def is_routed(self, subnet):
        vpc = self.subnet(subnet)["VpcId"]
        return self.gateways(vpc) == [self.routes(vpc).get("0.0.0.0/0")]

    def snapshot(self, path):
        return self.ec2.describe_snapshots(SnapshotIds=[native(path)])["Snapshots"][0]

    def image(self, path):
        return self.ec2.describe_images(ImageIds=[native(path)])["Images"][0]

    def zone(self, path):
        if native(path).startswith("i-"):
            return self.instance(path)["Placement"]["AvailabilityZone"]
        look_up = {"vol": self.volume, "subnet": self.subnet, "eni": self.interface}
        return look_up[native(path).partition("-")[0]](path)["AvailabilityZone"]

    def machines(self):
        """The machines that are not terminated."""
        reservations = self.ec2.describe_instances(MaxResults=1000)["Reservations"]
        instances = [each for reservation in reservations for each in reservation["Instances"]]
        return [each for each in instances if each["State"]["Name"] != "terminated"]

    def inventory(self):
        """All that exists in the account, by id, with what a change could leave different."""
        ec2 = self.ec2
        found = {
            each["InstanceId"]: (each["State"]["Name"], each["InstanceType"], tags(each))
            for each in self.machines()
        }
        for each in self.interfaces("network-interface-id", "*"):
            groups = {group["GroupId"] for group in each["Groups"]}
            found[each["NetworkInterfaceId"]] = each.get("Attachment", {}).get("InstanceId"), groups
        for each in ec2.describe_addresses()["Addresses"]:
            found[each["PublicIp"]] = each.get("NetworkInterfaceId"), tags(each)
        for each in ec2.describe_security_groups()["SecurityGroups"]:
            if each["GroupName"] != "default":  # which is part of its VPC
                found[each["GroupId"]] = self.admits(each["GroupId"]), tags(each)
        for each in ec2.describe_vpcs()["Vpcs"]:
            found[each["VpcId"]] = self.routes(each["VpcId"]), tags(each)
        for each in ec2.describe_volumes()["Volumes"]:
            machines = [attachment["InstanceId"] for attachment in each.get("Attachments", [])]
            found[each["VolumeId"]] = (each["Size"], machines, tags(each))
        for name, resources in {
            "SubnetId": ec2.describe_subnets()["Subnets"],
            "SnapshotId": ec2.describe_snapshots()["Snapshots"],
            "ImageId": ec2.describe_images(Owners=["self"])["Images"],
            "InternetGatewayId": ec2.describe_internet_gateways()["InternetGateways"],
            "KeyName": ec2.describe_key_pairs()["KeyPairs"],
        }.items():
            found |= {each[name]: tags(each) for each in resources}
        return found
