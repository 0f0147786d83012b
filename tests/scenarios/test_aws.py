"""The EC2 front, through boto3."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.aws import (
    CLOUDS,
    debian,
    ec2_client,
    failing,
    instances,
    keys_of,
    launch,
    tags,
    tags_of,
    wait,
    where,
    with_keys,
)
from support.occi import PUBLIC_KEY, image
from support.people import api
from support.places import CHECKOUT

pytestmark = pytest.mark.cloud("sandbox")
config = pytest.fixture(with_keys)
client = pytest.fixture(ec2_client)


def test_an_empty_value_means_neither_all_nor_the_default(client):
    [vm] = launch(client, TagSpecifications=tags("instance", tier="front"))
    with failing("InvalidParameterValue", "Tag.1.Key is empty"):
        client.delete_tags(Resources=[vm], Tags=[{"Key": ""}])
    with failing("InvalidParameterValue", "InstanceId.1 is empty"):
        instances(client, InstanceIds=[""])
    for unset in {"SecurityGroupIds": [""]}, {"SubnetId": ""}:
        with failing("InvalidParameterValue", "is empty"):
            launch(client, **unset)
    assert [tags_of(each) for each in instances(client).values()] == [{"tier": "front"}]


def test_tags_are_checked_alike_at_a_create_and_after_it(client):
    def launch_with(*listed):
        return launch(client, TagSpecifications=[{"ResourceType": "instance", "Tags": listed}])

    [vm] = launch_with({"Key": "bare"})
    for listed, cause in (
        ([{"Key": "k", "Value": "1"}, {"Key": "k", "Value": "2"}], "twice"),
        ([{"Value": "1"}], "Key"),
        ([{"Key": "aws:k"}], "aws:"),
        ([{"Key": "k", "Value": "v" * 257}], "256"),
    ):
        with failing("InvalidParameterValue", cause):
            launch_with(*listed)
        with failing("InvalidParameterValue", cause):
            client.create_tags(Resources=[vm], Tags=listed)
    with failing("InvalidParameterValue", "Tag.1.Key"):
        client.delete_tags(Resources=[vm], Tags=[{"Value": "1"}])
    assert [tags_of(each) for each in instances(client).values()] == [{"bare": ""}]
    client.terminate_instances(InstanceIds=[vm])
    for call in client.create_tags, client.delete_tags:
        with failing("IncorrectState", vm):
            call(Resources=[vm], Tags=[{"Key": "late"}])
    with failing("IncorrectInstanceState", "terminated"):
        client.modify_instance_attribute(InstanceId=vm, DisableApiTermination={"Value": False})


@pytest.mark.cloud("opennebula")
def test_a_machine_is_stopping_on_every_gateway_until_it_has_stopped(join, proxy):
    client, other = (ec2_client(join(reply_within=0.05)) for _ in range(2))
    [vm] = launch(client)
    wait(client, "instance_running", InstanceIds=[vm])
    for call, passing, settled in (
        (client.stop_instances, {"Code": 64, "Name": "stopping"}, "instance_stopped"),
        (client.start_instances, {"Code": 0, "Name": "pending"}, "instance_running"),
    ):
        gate = proxy.gate("vm.action .*")
        call(InstanceIds=[vm])
        assert instances(client)[vm]["State"] == instances(other)[vm]["State"] == passing
        gate.open()
        for each in client, other:
            wait(each, settled, InstanceIds=[vm])


def test_a_terminated_machine_is_still_found_by_its_tags_and_token(client):
    [vm] = launch(client, ClientToken="t", TagSpecifications=tags("instance", Name="n", a=""))
    chosen = {"Filters": where("tag:Name", "n") + where("client-token", "t")}
    [before] = client.describe_instances(**chosen)["Reservations"]
    for _ in range(2):
        client.terminate_instances(InstanceIds=[vm])
    wait(client, "instance_terminated", **chosen)
    [after] = client.describe_instances(**chosen)["Reservations"]
    assert after["ReservationId"] == before["ReservationId"]
    assert sorted(tag["Key"] for tag in after["Instances"][0]["Tags"]) == ["Name", "a"]


def test_signatures_of_several_users_regions_and_secrets_are_told_apart(gateway):
    for user, region in ("alice", "one-1"), ("alice", "two-1"), ("bob", "two-1"):
        assert instances(ec2_client(gateway, user, region)) == {}
        with failing("AuthFailure"):
            instances(ec2_client(gateway, user, region, secret=keys_of("admin")["secret_key"]))


@pytest.mark.parametrize("name", CLOUDS)
def test_an_interface_outlives_its_attachment(name, client, alice):
    vpc = client.create_vpc(CidrBlock="10.1.0.0/16")["Vpc"]["VpcId"]
    front, back = (
        client.create_subnet(VpcId=vpc, CidrBlock=block)["Subnet"]["SubnetId"]
        for block in ("10.1.1.0/24", "10.1.2.0/24")
    )
    [vm] = launch(client, SubnetId=front)
    made = client.create_network_interface(
        SubnetId=back,
        PrivateIpAddress="10.1.2.77",
        TagSpecifications=tags("network-interface", a="b"),
    )["NetworkInterface"]
    assert (made["Status"], made["VpcId"]) == ("available", vpc)
    nic = {"NetworkInterfaceId": made["NetworkInterfaceId"]}

    def described():
        [found] = client.describe_network_interfaces(Filters=where("subnet-id", back))[
            "NetworkInterfaces"
        ]
        return found

    with failing("DependencyViolation", *nic.values()):
        client.delete_subnet(SubnetId=back)
    free = len(instances(client)[vm]["NetworkInterfaces"])
    for index in 0, -1:
        with failing("InvalidParameterValue", "index"):
            client.attach_network_interface(**nic, InstanceId=vm, DeviceIndex=index)
    attachment = client.attach_network_interface(**nic, InstanceId=vm, DeviceIndex=free)[
        "AttachmentId"
    ]
    assert "10.1.2.77" in [alice.get(link)["address"] for link in alice.list("networkinterface")]
    [seen] = [
        each for each in instances(client)[vm]["NetworkInterfaces"] if each["SubnetId"] == back
    ]
    for shown in seen, described():
        assert shown.items() >= (nic | {"Status": "in-use"}).items()
        wanted = {"AttachmentId": attachment, "DeviceIndex": free, "DeleteOnTermination": False}
        assert shown["Attachment"].items() >= wanted.items()
    assert instances(client)[vm]["SubnetId"] == front
    with failing("InvalidNetworkInterface.InUse"):
        client.delete_network_interface(**nic)

    client.detach_network_interface(AttachmentId=attachment)
    assert len(alice.list("networkinterface")) == free
    assert described() == made
    client.attach_network_interface(**nic, InstanceId=vm, DeviceIndex=free)
    client.terminate_instances(InstanceIds=[vm])
    client.delete_tags(Resources=list(nic.values()))
    assert described() == made | {"TagSet": []}
    client.delete_network_interface(**nic)
    client.delete_subnet(SubnetId=back)


def test_check_holds_the_served_files_to_the_description(cli, tmp_path):
    folder = shutil.copytree(
        CHECKOUT / "mappings/ec2", tmp_path / "ec2", ignore=lambda *_: ["examples"]
    )
    volumes = folder / "serve/volumes.ttl"
    text = volumes.read_text()
    for right, wrong in (
        ("Encrypted=", "Encripted="),
        ("targetSize", "targetSise"),
        ("(?v ec2:zone", "(?v ec2:zoen"),
    ):
        text = text.replace(right, wrong)
    volumes.write_text(text)
    problems = cli("check", folder).stderr
    meant = re.findall(r"volumes.ttl:\d+: .*did you mean (\S+)\?", problems)
    assert sorted(meant) == ["Encrypted", "ec2:zone", "targetSize"], problems
    assert "3 problems" in problems


def test_a_refusal_does_not_quote_user_data(client):
    [vm] = launch(client)
    with failing("UnsupportedOperation", "UserData.Value=[hidden]"):
        client.modify_instance_attribute(InstanceId=vm, UserData={"Value": b"secret"})


def test_a_revoked_rule_is_not_brought_back_by_a_colleague(config, serve):
    for user in "alice", "bob":
        config["users"][user]["groups"] = ["web"]
    gateway = serve()
    alice, bob = ec2_client(gateway), ec2_client(gateway, "bob")
    group = alice.create_security_group(GroupName="web", Description="web")["GroupId"]

    def change(call, port):
        call(GroupId=group, IpProtocol="tcp", FromPort=port, ToPort=port, CidrIp="0.0.0.0/0")

    for port in range(80, 90):
        change(alice.authorize_security_group_ingress, 22)
        calls = alice.revoke_security_group_ingress, bob.authorize_security_group_ingress
        with ThreadPoolExecutor() as background:
            list(background.map(change, calls, (22, port)))
        [shown] = alice.describe_security_groups(GroupIds=[group])["SecurityGroups"]
        assert {rule["FromPort"] for rule in shown["IpPermissions"]} == set(range(80, port + 1))


@pytest.mark.parametrize("name", CLOUDS)
def test_a_machine_and_its_volume_live_their_whole_life(name, client, alice, adapter):
    client.import_key_pair(KeyName="mine", PublicKeyMaterial=PUBLIC_KEY)
    named = tags("instance", Name="web <&>", tier="front")
    [vm] = launch(client, KeyName="mine", UserData="#!/bin/sh\n", TagSpecifications=named)
    assert re.fullmatch(r"i-[0-9a-f]{17}", vm)
    wait(client, "instance_running", InstanceIds=[vm])
    wait(client, "instance_status_ok", InstanceIds=[vm])
    shown = instances(client, InstanceIds=[vm])[vm]
    assert (shown["InstanceType"], shown["KeyName"]) == ("t2.micro", "mine")
    assert shown["ImageId"] == debian(client)
    assert tags_of(shown) == {"Name": "web <&>", "tier": "front"}
    [path] = alice.list("compute")
    assert (alice.get(path)["title"], adapter.compute(path)["state"]) == ("web <&>", "running")

    zone = shown["Placement"]["AvailabilityZone"]
    volume = client.create_volume(AvailabilityZone=zone, Size=1)["VolumeId"]
    wait(client, "volume_available", VolumeIds=[volume])
    client.attach_volume(VolumeId=volume, InstanceId=vm, Device="/dev/sdf")
    wait(client, "volume_in_use", VolumeIds=[volume])
    assert len(adapter.compute(path)["volumes"]) == 1
    assert len(client.describe_volumes()["Volumes"]) == 1
    [disk] = instances(client)[vm]["BlockDeviceMappings"]
    assert (disk["DeviceName"], disk["Ebs"]["VolumeId"]) == ("/dev/sdf", volume)
    with failing("VolumeInUse"):
        client.delete_volume(VolumeId=volume)
    client.detach_volume(VolumeId=volume)
    wait(client, "volume_available", VolumeIds=[volume])
    client.delete_volume(VolumeId=volume)
    wait(client, "volume_deleted", VolumeIds=[volume])

    client.reboot_instances(InstanceIds=[vm])
    bigger = {"InstanceId": vm, "InstanceType": {"Value": "t3.medium"}}
    with failing("IncorrectInstanceState"):
        client.modify_instance_attribute(**bigger)
    [change] = client.stop_instances(InstanceIds=[vm])["StoppingInstances"]
    assert change["PreviousState"] == {"Code": 16, "Name": "running"}
    wait(client, "instance_stopped", InstanceIds=[vm])
    client.modify_instance_attribute(**bigger)
    client.start_instances(InstanceIds=[vm])
    wait(client, "instance_running", InstanceIds=[vm])
    assert instances(client)[vm]["InstanceType"] == "t3.medium"
    actual = adapter.compute(path)
    assert (actual["state"], actual["cores"] >= 2, actual["memory"] >= 4) == ("running", True, True)

    client.terminate_instances(InstanceIds=[vm])
    wait(client, "instance_terminated", InstanceIds=[vm])
    with failing("IncorrectInstanceState"):
        client.start_instances(InstanceIds=[vm])
    assert alice.list("compute") == alice.list("storage") == []


def test_both_fronts_share_a_users_machines_and_nobody_sees_anothers(serve, config):
    config["providers"]["box"]["delay"] = 0
    gateway = serve()
    client, bob = ec2_client(gateway), ec2_client(gateway, "bob")
    path = gateway.client("alice").create(
        "compute", image("debian-12"), title="old", cores=2, memory=4
    )
    [(vm, shown)] = instances(client).items()
    assert (shown["InstanceType"], tags_of(shown)) == ("t3.medium", {"Name": "old"})
    client.create_tags(Resources=[vm], Tags=[{"Key": "Name", "Value": "new"}])
    client.stop_instances(InstanceIds=[vm], Force=True)
    seen = gateway.client("alice").get(path)
    assert (seen["title"], seen["state"]) == ("new", "inactive")
    client.import_key_pair(KeyName="mine", PublicKeyMaterial=PUBLIC_KEY)

    assert 'user="alice" action="ImportKeyPair" target="mine" outcome="done"' in gateway.log
    assert instances(bob) == {}
    assert bob.describe_key_pairs()["KeyPairs"] == bob.describe_tags()["Tags"] == []
    with failing("InvalidInstanceID.NotFound"):
        bob.terminate_instances(InstanceIds=[vm])
    with failing("UnauthorizedOperation", status=403):
        launch(ec2_client(gateway, "reader"))
    api(gateway.client("admin"), "POST", "users/alice/disable")
    with failing("UnauthorizedOperation", "disabled"):
        instances(client)


@pytest.mark.cloud("opennebula")
def test_ids_tags_and_tokens_outlast_a_restart(serve):
    first = serve()
    wanted = {"ClientToken": "once", "TagSpecifications": tags("instance", tier="front")}
    [vm] = launch(ec2_client(first), **wanted)
    first.crash()
    client = ec2_client(serve())
    assert tags_of(instances(client, InstanceIds=[vm])[vm])["tier"] == "front"
    assert launch(client, **wanted) == list(instances(client)) == [vm]
    with failing("IdempotentParameterMismatch"):
        launch(client, ClientToken="once")


def test_a_token_is_one_users_and_holds_between_calls_at_once(gateway, client):
    wanted = {"ClientToken": "once", "TagSpecifications": tags("instance", odd="\uffff\x01")}
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: launch(client, **wanted), range(2))
    assert first == second == list(instances(client))
    assert instances(client)[first[0]]["Tags"] == [{"Key": "odd", "Value": "\ufffd\ufffd"}]
    bob = ec2_client(gateway, "bob")
    assert launch(bob, **wanted) == list(instances(bob)) != first


def test_waiters_follow_changes_that_are_answered_early(serve, config):
    config["providers"]["box"]["delay"] = 0.2
    client = ec2_client(serve(reply_within=0.01))
    [vm] = launch(client, InstanceType="t3.nano", TagSpecifications=tags("instance", tier="front"))
    wait(client, "instance_running", InstanceIds=[vm])
    shown = instances(client)[vm]
    assert (shown["InstanceType"], tags_of(shown)["tier"]) == ("t3.nano", "front")
    client.stop_instances(InstanceIds=[vm])
    wait(client, "instance_stopped", InstanceIds=[vm])
    client.terminate_instances(InstanceIds=[vm])
    wait(client, "instance_terminated", InstanceIds=[vm])


def test_lists_are_filtered_and_paged(client):
    made = launch(client, 7, TagSpecifications=tags("instance", tier="front", spare=""))
    client.create_tags(Resources=made[:2], Tags=[{"Key": "tier", "Value": "back[1]"}])
    client.delete_tags(Resources=made[:1], Tags=[{"Key": "spare"}, {"Key": "tier", "Value": "no"}])
    pages = client.get_paginator("describe_instances").paginate(PaginationConfig={"PageSize": 5})
    paged = [
        [each["Instances"][0]["InstanceId"] for each in page["Reservations"]] for page in pages
    ]
    assert paged == [sorted(made)[:5], sorted(made)[5:]]
    assert list(instances(client, Filters=where("tag:tier", "b?ck[1]"))) == sorted(made[:2])
    assert list(instances(client, Filters=where("tag-key", "spare"))) == sorted(made[1:])
    both = where("tag:tier", "front") + where("instance-id", made[0], made[6])
    assert list(instances(client, Filters=both)) == made[6:]
    pages = client.get_paginator("describe_tags").paginate(PaginationConfig={"PageSize": 5})
    assert len(set(map(str, pages.search("Tags")))) == 13
    [size] = client.describe_instance_types(InstanceTypes=["t3.medium"])["InstanceTypes"]
    assert (size["VCpuInfo"]["DefaultVCpus"], size["MemoryInfo"]["SizeInMiB"]) == (2, 4096)


def test_what_cannot_be_honoured_is_refused_by_name(gateway, client, alice):
    with failing("AuthFailure", status=401):
        ec2_client(gateway, secret="wrong").describe_instances()
    with failing("InvalidAction", "DescribeFleets"):
        client.describe_fleets()
    with failing("UnsupportedOperation", "hypervisor"):
        instances(client, Filters=where("hypervisor", "xen"))
    with failing("UnsupportedOperation", "Monitoring.Enabled"):
        launch(client, Monitoring={"Enabled": True})
    with failing("UnsupportedOperation", "TagSpecification"):
        launch(client, TagSpecifications=tags("volume", tier="front"))
    with failing("TagLimitExceeded"):
        launch(client, TagSpecifications=tags("instance", **{f"k{n}": "v" for n in range(51)}))
    with failing("InvalidParameterValue", "ClientToken"):
        launch(client, ClientToken="t" * 65)
    with failing("InvalidInstanceID.Malformed"):
        instances(client, InstanceIds=["web"])
    with failing("InvalidParameterValue", "nowhere"):
        client.describe_regions(RegionNames=["nowhere"])
    with failing("InvalidParameterValue", "nowhere"):
        client.describe_availability_zones(ZoneIds=["nowhere"])
    with failing("InvalidAMIID.NotFound"):
        launch(client, ImageId="ami-12345678")
    with failing("InvalidKeyPair.NotFound"):
        launch(client, KeyName="none")
    with failing("InvalidKey.Format"):
        client.import_key_pair(KeyName="bad", PublicKeyMaterial="no key")
    with failing("DryRunOperation", status=412):
        launch(client, DryRun=True)
    with failing("DryRunOperation"):
        client.import_key_pair(KeyName="dry", PublicKeyMaterial=PUBLIC_KEY, DryRun=True)
    assert alice.list("compute") == client.describe_key_pairs()["KeyPairs"] == []


def test_too_few_machines_leave_none(serve, config):
    config["providers"]["box"]["capacity"] = 2
    gateway = serve()
    client = ec2_client(gateway)
    with failing("InsufficientInstanceCapacity"):
        launch(client, 3, ClientToken="again")
    assert gateway.client("alice").list("compute") == []
    assert sorted(launch(client, 3, MinCount=1, ClientToken="again")) == list(instances(client))
    assert len(gateway.client("alice").list("compute")) == 2


def test_snapshots_restore_and_the_console_is_read(client):
    zone = client.describe_availability_zones()["AvailabilityZones"][0]["ZoneName"]
    volume = client.create_volume(AvailabilityZone=zone, Size=2)["VolumeId"]
    snapshot = client.create_snapshot(VolumeId=volume, Description="nightly")["SnapshotId"]
    wait(client, "snapshot_completed", SnapshotIds=[snapshot])
    [shown] = client.describe_snapshots(OwnerIds=["self"])["Snapshots"]
    assert (shown["VolumeId"], shown["Description"]) == (volume, "nightly")
    assert client.create_volume(AvailabilityZone=zone, SnapshotId=snapshot)["Size"] == 2
    client.modify_volume(VolumeId=volume, Size=3)
    assert client.describe_volumes(VolumeIds=[volume])["Volumes"][0]["Size"] == 3
    client.delete_snapshot(SnapshotId=snapshot)
    with failing("InvalidSnapshot.NotFound"):
        client.describe_snapshots(SnapshotIds=[snapshot])
    [vm] = launch(client)
    assert "booting" in client.get_console_output(InstanceId=vm)["Output"]


@pytest.mark.parametrize("name", CLOUDS[:2])
def test_a_saved_image_launches_and_is_its_users_alone(name, gateway, client, alice):
    [vm] = launch(client)
    with failing("UnsupportedOperation", "NoReboot"):
        client.create_image(InstanceId=vm, Name="golden")
    saved = client.create_image(InstanceId=vm, Name="golden", NoReboot=True)["ImageId"]
    wait(client, "image_available", ImageIds=[saved])
    [found] = client.describe_images(Filters=where("name", "golden"))["Images"]
    assert found["ImageId"] == saved
    with failing("InvalidAMIID.NotFound"):
        launch(ec2_client(gateway, "bob"), ImageId=saved)
    [copy] = launch(client, ImageId=saved)
    assert instances(client)[copy]["ImageId"] == saved
    client.terminate_instances(InstanceIds=[vm, copy])
    with failing("AuthFailure"):
        client.deregister_image(ImageId=debian(client))
    client.deregister_image(ImageId=saved)
    assert alice.list("image") == []


def test_an_image_is_the_same_by_its_id_as_in_the_list(serve, config):
    config["providers"]["far"] = config["providers"]["box"]
    gateway = serve()
    box, everywhere = (ec2_client(gateway, region=region) for region in ("box", "other-1"))
    images, near = everywhere.describe_images()["Images"], box.describe_images()["Images"]
    for each in images:
        assert everywhere.describe_images(ImageIds=[each["ImageId"]])["Images"] == [each]
    distant = next(each for each in images if each not in near)
    with failing("InvalidAMIID.NotFound"):
        box.describe_images(ImageIds=[distant["ImageId"]])


def test_a_region_selects_its_provider_and_any_other_has_them_all(serve, config):
    config["providers"]["far"] = config["providers"]["box"] | {"regions": ["eu-west-1"]}
    gateway = serve()
    far, box, everywhere = (ec2_client(gateway, region=r) for r in ("eu-west-1", "box", "other-1"))
    [vm] = launch(far)
    assert gateway.client("alice").list("compute")[0].startswith("/compute/far_")
    assert instances(box) == {}
    assert instances(everywhere)[vm]["Placement"]["AvailabilityZone"] == "other-1b"
    [placed] = launch(everywhere, Placement={"AvailabilityZone": "other-1b"})
    assert set(instances(far)) == {vm, placed}
    [brokered] = launch(everywhere)
    assert brokered in instances(box) | instances(far)
    everywhere.import_key_pair(KeyName="mine", PublicKeyMaterial=PUBLIC_KEY)
    assert [len(each.describe_key_pairs()["KeyPairs"]) for each in (box, far)] == [1, 0]
    names = [each["RegionName"] for each in box.describe_regions()["Regions"]]
    assert names == ["box", "eu-west-1", "far"]
    identity = ec2_client(gateway, service="sts").get_caller_identity()
    assert re.fullmatch(r"arn:aws:iam::\d{12}:user/alice", identity["Arn"])
