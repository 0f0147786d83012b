"""The EC2 front's key pairs, checked with OpenSSH and OpenSSL."""

import base64
import hashlib
import subprocess

import pytest

from support.aws import ec2_client, failing, launch, state_of, tags, tags_of, with_keys
from support.occi import PUBLIC_KEY

pytestmark = pytest.mark.cloud("sandbox")
config = pytest.fixture(with_keys)


def output_of(*command):
    return subprocess.run(command, capture_output=True, check=True).stdout


def test_a_created_key_is_given_once_and_has_ec2s_fingerprint(gateway, tmp_path):
    client = ec2_client(gateway)
    rsa = client.create_key_pair(KeyName="rsa")
    ed25519 = client.create_key_pair(KeyName="ed25519", KeyType="ed25519")
    shown = client.describe_key_pairs(IncludePublicKey=True)["KeyPairs"]
    for made, listed in zip((ed25519, rsa), shown, strict=True):
        path = tmp_path / made["KeyName"]
        path.touch(0o600)
        path.write_text(made["KeyMaterial"])
        assert output_of("ssh-keygen", "-yf", path).decode().strip() == listed["PublicKey"]
        assert (listed["KeyType"], listed["KeyFingerprint"]) == (path.name, made["KeyFingerprint"])
        secret = made["KeyMaterial"].splitlines()[-3]
        assert secret.encode() not in state_of(gateway)
        assert secret not in gateway.log + str(shown)
    output_of(
        "ssh-keygen", "-Y", "sign", "-n", "test", "-f", tmp_path / "ed25519", tmp_path / "rsa"
    )
    by_openssh = output_of("ssh-keygen", "-lf", tmp_path / "ed25519").decode().split()[1]
    assert f"SHA256:{ed25519['KeyFingerprint']}" == f"{by_openssh}="
    as_der = "-in", tmp_path / "rsa", "-outform", "DER"
    private = output_of("openssl", "pkcs8", "-topk8", "-nocrypt", *as_der)
    assert rsa["KeyFingerprint"] == hashlib.sha1(private).digest().hex(":")

    imported = client.import_key_pair(KeyName="again", PublicKeyMaterial=shown[1]["PublicKey"])
    public = output_of("openssl", "rsa", "-pubout", *as_der)
    assert imported["KeyFingerprint"] == hashlib.md5(public).digest().hex(":")
    with failing("InvalidKeyPair.Duplicate"):
        client.create_key_pair(KeyName="rsa")
    with failing("UnsupportedOperation", "KeyFormat"):
        client.create_key_pair(KeyName="putty", KeyType="ed25519", KeyFormat="ppk")
    cut_short = base64.b64encode(base64.b64decode(PUBLIC_KEY.split()[1])[:-3])
    with failing("InvalidKey.Format"):
        client.import_key_pair(KeyName="cut", PublicKeyMaterial=b"ssh-ed25519 " + cut_short)


def test_a_key_pair_is_tagged_and_found_by_its_id(gateway):
    client = ec2_client(gateway)
    key = client.import_key_pair(
        KeyName="key-1", PublicKeyMaterial=PUBLIC_KEY, TagSpecifications=tags("key-pair", old="x")
    )["KeyPairId"]
    launch(client, KeyName="key-1")
    client.create_tags(Resources=[key], Tags=[{"Key": "Name", "Value": "mine"}, {"Key": "new"}])
    client.delete_tags(Resources=[key], Tags=[{"Key": "old"}])
    [shown] = client.describe_key_pairs(KeyPairIds=[key])["KeyPairs"]
    assert tags_of(shown) == {"Name": "mine", "new": ""}
    listed = client.describe_tags()["Tags"]
    assert [(tag["ResourceId"], tag["ResourceType"]) for tag in listed] == [(key, "key-pair")] * 2
    with failing("MissingParameter"):
        client.delete_key_pair()
    client.delete_key_pair(KeyPairId=key)
    with failing("InvalidKeyPair.NotFound", key):
        client.describe_key_pairs(KeyPairIds=[key])
