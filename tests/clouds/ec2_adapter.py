"""EC2 in the words of clouds.adapter."""

import base64

from clouds.adapter import Adapter
from clouds.moto import ARM_IMAGE, REGION, X86_IMAGE, tags
from support.occi import native


def ec2_provider(endpoint, credentials):
    return {
        "mapping": "ec2",
        "region": REGION,
        "endpoint": endpoint,
        "credentials": dict(credentials),
        "images": {"debian-12": X86_IMAGE, "debian-12-arm": ARM_IMAGE},
        "rate_limits": False,
    }


class Ec2Adapter(Adapter):
    name = "aws"
    lacks = frozenset(
        {
            "suspend",
            "ipreservation",
            "securitygroup",
            "public",
            "snapshot",
            "save",
            "root size",
            "boot log",
        }
    )

    def __init__(self, account, proxy):
        self.cloud, self.proxy = account, proxy
        self.provider = ec2_provider(proxy.url, account.credentials)

    def _public_key(self, name):
        reply = self.cloud.ec2.describe_key_pairs(KeyNames=[name], IncludePublicKey=True)
        return reply["KeyPairs"][0]["PublicKey"]

    def _user_data(self, path):
        ec2 = self.cloud.ec2
        reply = ec2.describe_instance_attribute(InstanceId=native(path), Attribute="userData")
        return base64.b64decode(reply.get("UserData", {}).get("Value", "")).decode() or None

    def compute(self, path):
        instance = self.cloud.instance(path)
        cores, mib = self.cloud.size(path)
        return {
            "title": tags(instance).get("Name"),
            "cores": cores,
            "memory": mib / 1024,
            "state": instance["State"]["Name"],
            "key": self._public_key(name) if (name := instance.get("KeyName")) else None,
            "user_data": self._user_data(path),
            "volumes": [
                device["Ebs"]["VolumeId"]
                for device in instance["BlockDeviceMappings"]
                if device["DeviceName"] != instance["RootDeviceName"]
            ],
            "networks": [interface["SubnetId"] for interface in instance["NetworkInterfaces"]],
        }

    def storage(self, path):
        volume = self.cloud.volume(path)
        title = tags(volume).get("Name")
        return {"title": title, "size": volume["Size"], "machines": self.cloud.holders(path)}

    def network(self, path):
        subnet = self.cloud.subnet(path)
        return {"title": tags(subnet).get("Name"), "address": subnet["CidrBlock"]}

    def crowd(self, count):
        self.cloud.ec2.run_instances(
            ImageId=X86_IMAGE, InstanceType="t3.micro", MinCount=count, MaxCount=count
        )
