"""`check`, `explain`, help, and the installed program."""

import re
from pathlib import Path

import pytest

from clouds.moto import native
from support.gateway import run, token_of, write_configuration
from support.mappings import remove_action
from support.occi import attribute
from support.places import CHECKOUT

COMMANDS = ["serve", "check", "explain", "infer", "import"]


@pytest.fixture
def config_file(config, tmp_path):
    return write_configuration(tmp_path, config)


def test_version(cli):
    result = cli("--version")
    assert result.returncode == 0
    assert re.fullmatch(r"dragoman \d+\.\d+\.\d+\n", result.stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_help(cli, command):
    for result in cli("--help"), cli(command, "--help"):
        assert result.returncode == 0
        assert f"dragoman {command} " in result.stdout


@pytest.mark.parametrize(
    "arguments", [[], ["dance"], ["serve", "--loudly"], ["serve", "-c"], ["explain"]], ids=" ".join
)
def test_misuse(cli, arguments):
    result = cli(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert "Usage" in result.stderr


def test_check_tells_what_a_mapping_can_do(cli, mapping, config_file, proxy):
    whole = cli("check", "-c", config_file)
    remove_action(mapping, "RebootInstances")
    reduced = cli("check", "-c", config_file)
    assert (whole.returncode, reduced.returncode) == (0, 0), whole.stderr + reduced.stderr
    assert whole.stdout != reduced.stdout
    assert proxy.changes() == []


def test_explain_shows_the_plan_and_changes_nothing(cli, config_file, cloud, proxy, tmp_path):
    vm = cloud.launch()
    request = [
        f"POST {vm} HTTP/1.1",
        f"Authorization: Bearer {token_of('admin')}",
        "Content-Type: text/plain",
        "",
        attribute("occi.compute.memory", 4),
    ]
    (tmp_path / "resize.http").write_text("\r\n".join(request))
    result = cli("explain", "-c", config_file, "resize.http")
    assert result.returncode == 0, result.stderr
    plan = f"StopInstances InstanceId.1={native(vm)}.*ModifyInstanceAttribute.*StartInstances"
    assert re.search(f"memory.*{plan}", result.stdout, re.DOTALL)
    assert proxy.changes() == []


def test_explain_names_a_bad_request_file(cli, config_file, tmp_path):
    (tmp_path / "bad.http").write_text("nonsense\n")
    result = cli("explain", "-c", config_file, "bad.http")
    assert result.returncode == 1
    assert "bad.http:1: " in result.stderr


def test_the_installed_program_needs_nothing_of_the_checkout(dragoman, prefix, config_file):
    trace = config_file.with_name("trace")
    command = [
        "strace",
        "-f",
        "-e",
        "trace=%file",
        "-o",
        trace,
        dragoman,
        "check",
        "-c",
        config_file,
    ]
    result = run(command, trace.parent, {"ASAN_OPTIONS": "detect_leaks=0"})  # as it is traced
    assert result.returncode == 0, result.stderr
    touched = {Path(path).resolve() for path in re.findall(r'"(/[^"]*)"', trace.read_text())}
    installed = {path for path in touched if path.is_relative_to(prefix.resolve())}
    assert {"ec2.so", "ec2.wsdl", "actions.ttl"} <= {path.name for path in installed}
    assert [
        path for path in touched - installed if CHECKOUT in path.parents and path.is_file()
    ] == []
