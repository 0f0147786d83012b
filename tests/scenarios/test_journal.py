"""What is on disk, and when."""

import base64
import contextlib
import json
import resource
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from support.gateway import run, token_of, write_configuration
from support.monitoring import assert_alerts, scrape
from support.occi import native, refused, size, user_data
from support.waiting import PATIENCE, eventually

STATES = Path(__file__).with_name("states")
JOURNAL = "state/journal.sqlite3"


def query(folder, statement):
    uri = f"file:{folder / JOURNAL}?mode=ro"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as journal:
        return journal.execute(statement).fetchall()


def operations(folder):
    return query(folder, "SELECT provider, user, status FROM operations")


def test_an_operation_is_journalled_before_its_call_arrives(gateway, alice, proxy, tmp_path):
    gate = proxy.gate("RunInstances")
    with ThreadPoolExecutor() as background:
        create = background.submit(alice.create, "compute", size("t3-micro"))
        gate.await_call()
        journalled = operations(tmp_path)
        gate.open()
        create.result()
    gateway.stop()
    [(provider, user, status_meanwhile)] = journalled
    [(_, _, status_afterwards)] = operations(tmp_path)
    assert (provider, user) == ("aws", "alice")
    assert status_afterwards != status_meanwhile


def test_owners_outlive_a_restart(serve):
    first = serve()
    vm = first.client("alice").create("compute", size("t3-micro"))
    first.stop()
    second = serve()
    assert second.client("alice").list("compute") == [vm]
    assert second.client("bob").list("compute") == []


def test_sigterm_lets_a_change_finish(gateway, admin, cloud, proxy):
    vm = cloud.launch()
    gate = proxy.gate("ModifyInstanceAttribute")
    with ThreadPoolExecutor() as background:
        resize = background.submit(admin.update, vm, memory=4)
        gate.await_call()
        gateway.process.terminate()
        gate.open()
        assert resize.result()["memory"] == 4
    gateway.process.wait(PATIENCE)
    assert (cloud.size(vm), cloud.state(vm)) == ((2, 4096), "running")


def test_on_a_full_disk_changes_are_refused_and_reads_go_on(serve, cloud, proxy):
    gateway = serve()
    alice = gateway.client("alice")
    gate = proxy.gate("CreateVolume")
    usual = resource.prlimit(gateway.process.pid, resource.RLIMIT_FSIZE)
    with ThreadPoolExecutor() as background:
        create = background.submit(alice.create, "storage", size=1)
        gate.await_call()
        resource.prlimit(gateway.process.pid, resource.RLIMIT_FSIZE, (4096, usual[1]))
        gate.open()
        volume = create.result()
    with refused(503, "journal"):
        alice.create("storage", size=2)
    with refused(503, "journal"):
        alice.delete(volume)
    assert alice.list("storage") == [volume]
    assert proxy.changes() == ["CreateVolume"]

    resource.prlimit(gateway.process.pid, resource.RLIMIT_FSIZE, usual)
    eventually(lambda: "can be written again" in gateway.log)
    gateway.crash()
    assert serve().client("alice").list("storage") == [volume]


def test_secrets_do_not_stay_on_disk(gateway, alice, cloud, tmp_path):
    secret = "#!/bin/sh -- the database's password"
    alice.create("compute", *user_data(secret), size("t3-micro"))

    def is_on_disk(text):
        return any(text.encode() in file.read_bytes() for file in (tmp_path / "state").iterdir())

    assert not any(map(is_on_disk, [*cloud.credentials.values(), token_of("alice")]))
    encoded = base64.b64encode(secret.encode()).decode()
    eventually(lambda: not is_on_disk(secret) and not is_on_disk(encoded))


def show_as(instance_id, cloud, proxy, admin):
    """From now on the cloud has one machine, with this id."""
    vm, replies = cloud.launch(), []

    def keep(call, proceed):
        replies.append(proceed(call))
        return replies[-1]

    proxy.add("DescribeInstances", keep, when=lambda call: native(vm).encode() in call.body)
    admin.get(vm)
    body = replies[0].body.replace(native(vm).encode(), instance_id.encode())
    proxy.add("DescribeInstances", lambda *_: replace(replies[0], body=body))


@pytest.mark.parametrize("recorded", sorted(STATES.glob("format-?")), ids=lambda path: path.name)
def test_the_state_of_every_release_opens_whole(recorded, serve, cloud, proxy, tmp_path):
    paths = json.loads(recorded.with_suffix(".json").read_text())
    shutil.copytree(recorded, tmp_path / "state")
    proxy.gate("RunInstances")
    gateway = serve()
    admin, alice, bob = map(gateway.client, ["admin", "alice", "bob"])
    show_as(paths["machine"], cloud, proxy, admin)

    assert alice.list("compute") == [paths["aliased"]]
    assert alice.get(paths["aliased"])["state"] == "active"
    assert alice.list("storage") == []
    failed = bob.get(paths["failed"])
    assert (failed["title"], failed["size"], failed["state"]) == ("never made", 1, "error")
    assert "No more volumes." in failed["state.message"]
    assert bob.list("compute") == [paths["interrupted"]]
    assert bob.get(paths["interrupted"])["title"] == "interrupted"
    [interrupted] = query(tmp_path, "SELECT id FROM operations WHERE holder IS NOT NULL")
    assert paths["interrupted"].endswith(interrupted[0])
    gateway.crash()  # what becomes of that one depends on its age


def test_a_migration_that_fails_leaves_the_old_format_whole(cli, config, tmp_path):
    shutil.copytree(STATES / "format-1", tmp_path / "state")
    with contextlib.closing(sqlite3.connect(tmp_path / JOURNAL)) as journal:
        journal.executescript("UPDATE entities SET attributes = '{' WHERE kind = 'storage'")
        before = list(journal.iterdump())
    result = cli("serve", "-c", write_configuration(tmp_path, config))
    assert result.returncode == 1
    assert "journal.sqlite3: malformed JSON" in result.stderr
    with contextlib.closing(sqlite3.connect(tmp_path / JOURNAL)) as journal:
        assert list(journal.iterdump()) == before
    assert query(tmp_path, "PRAGMA user_version") == [(1,)]


@pytest.mark.cloud("sandbox")
def test_a_backup_of_an_idle_gateway_reads_under_a_lock(dragoman, alice, tmp_path):
    alice.create("compute")
    eventually(lambda: (tmp_path / f"{JOURNAL}-wal").stat().st_size == 0)
    traced = [
        "strace",
        "-y",
        "-e",
        "trace=fcntl",
        dragoman,
        "backup",
        "-c",
        "dragoman.yaml",
        "copy",
    ]
    result = run(traced, tmp_path, {"ASAN_OPTIONS": "detect_leaks=0"})  # as it is traced
    assert result.returncode == 0, result.stderr
    assert f"{JOURNAL}-shm>, F_SETLK, {{l_type=F_RDLCK" in result.stderr
    with contextlib.closing(sqlite3.connect(tmp_path / "copy/journal.sqlite3")) as copy:
        assert copy.execute("SELECT status FROM operations").fetchall() == [("done",)]


def test_a_restored_backup_does_not_replay_a_delete(serve, cli, cloud, proxy, tmp_path):
    vm = cloud.launch()
    first = serve(reply_within=0.1)
    proxy.refuse("TerminateInstances", "OperationNotPermitted")
    gate = proxy.gate("TerminateInstances")
    first.client("admin").delete(vm)
    gate.await_call()
    assert cli("backup", "-c", "dragoman.yaml", "backup").returncode == 0
    gate.open()
    eventually(lambda: first.client("admin").list("compute"))
    first.stop()
    proxy.heal()

    shutil.copyfile(tmp_path / "backup/journal.sqlite3", tmp_path / JOURNAL)
    second = serve()
    eventually(lambda: operations(tmp_path) == [("aws", "admin", "held")])
    assert second.client("admin").list("compute") == [vm]
    held = scrape(second)
    second.stop()
    assert proxy.changes() == ["TerminateInstances"]
    assert cloud.state(vm) == "running"
    assert_alerts(tmp_path, held, "DragomanOperationHeld")
