"""A bad file stops `check` and `serve` alike, with its name, the line and the cause."""

import json
import re
import subprocess

import pytest

from support.gateway import write_configuration
from support.mappings import append_line, use_plugin

FUTURE_PLUGIN = """
#include <dragoman/plugin.h>
const dg_plugin_descriptor dragoman_plugin = {.abi_major = DG_PLUGIN_ABI_MAJOR + 1};
"""


@pytest.fixture
def complaint(cli, config, tmp_path):
    """What both commands say of the configuration: `config`, or the file that is given."""

    def complain(path=None):
        path = path or write_configuration(tmp_path, config)
        check, serve = (cli(command, "-c", path) for command in ("check", "serve"))
        assert (check.returncode, serve.returncode) == (1, 1)
        assert check.stderr == serve.stderr
        assert serve.stdout == ""
        return serve.stderr

    return complain


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ("reply_within:", "reply_withn:", "reply_withn"),
        ("role: read", "role: emperor", "role"),
        ("role: read", "role: read: write", "not allowed"),
        ("token: the-secret-token-of-bob", "token: {env: UNSET_TOKEN}", "UNSET_TOKEN"),
        ("mapping: ec2", "mapping: ec3", "ec3"),
        ("rate_limits: false", "rate_limit: false", "rate_limit"),
    ],
)
def test_a_bad_configuration(complaint, config, tmp_path, good, bad, cause):
    path = write_configuration(tmp_path, config)
    before, after = path.read_text().split(good)
    path.write_text(before + bad + after)
    line = before.count("\n") + 1
    assert re.search(f"dragoman.yaml:{line}: .*{cause}", complaint(path))


def test_a_missing_configuration(complaint):
    assert re.search("absent.yaml.*No such file", complaint("absent.yaml"))


def test_a_configuration_without_users_serves_nobody(complaint, config):
    del config["users"]
    assert re.search(r"dragoman.yaml:\d+: .*users", complaint())


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("[bad: (?x rdf:type) -> (?x rdf:type ?x)]", ""),
        ("[bad: (?x absent:type ?y) -> (?x rdf:type ?y)]", "absent"),
        ("[bad: (?x rdf:type ?y), guess(?y) -> (?y rdf:type ?x)]", "guess"),
        ("[bad: (?x rdf:type ?y) -> (?x rdf:type ?unbound)]", "unbound"),
        ("[bad: (?x rdf:type ?y) -> drop(0)]", "drop"),
    ],
)
def test_a_bad_rule(complaint, mapping, rule, cause):
    place = append_line(mapping / "up.rules", rule)
    assert re.search(f"{place}: .*{cause}", complaint())


def test_bad_turtle(complaint, mapping):
    place = append_line(mapping / "actions.ttl", "ec2:Broken a ; .")
    assert f"{place}: " in complaint()


def test_an_action_that_the_provider_lacks(complaint, mapping):
    path = mapping / "actions.ttl"
    path.write_text(path.read_text().replace("ec2:RebootInstances", "ec2:KickInstances"))
    assert re.search(r"actions.ttl:\d+: .*KickInstances", complaint())


def test_a_missing_plugin(complaint, mapping):
    use_plugin(mapping, "absent")
    assert re.search(r"mapping.ttl:\d+: .*absent", complaint())


@pytest.mark.parametrize(
    ("source", "cause"),
    [(FUTURE_PLUGIN, "ABI"), ("int unrelated;", "not a plugin")],
    ids=["wrong ABI", "no descriptor"],
)
def test_an_unfit_plugin(complaint, mapping, prefix, source, cause):
    command = ["cc", "-shared", "-fPIC", f"-I{prefix}/include", "-xc", "-", "-o", "unfit.so"]
    subprocess.run(command, input=source, text=True, cwd=mapping, check=True)
    use_plugin(mapping, "./unfit.so")
    assert re.search(rf"mapping.ttl:\d+: .*unfit.so.*{cause}", complaint())


def test_allowed_sizes_where_sizes_are_free(config, cli, tmp_path):
    config["providers"]["aws"] = {"mapping": "opennebula", "allowed_sizes": ["small"]}
    (tmp_path / "free.yaml").write_text(json.dumps(config))
    result = cli("check", "-c", "free.yaml")
    assert result.returncode == 1
    assert "free.yaml:1: OpenNebula has no named sizes" in result.stderr


def test_an_issuers_missing_authorities(complaint, config):
    issuer = {"issuer": "https://127.0.0.1:1", "audience": "a", "users": {"u": {"role": "read"}}}
    config["oidc"] = {"corp": issuer | {"ca": "absent.pem"}}
    assert re.search("absent.pem.*No such file", complaint())
