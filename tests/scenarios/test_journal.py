"""What is on disk, and when."""

import contextlib
import sqlite3
from concurrent.futures import ThreadPoolExecutor

from support.occi import size
from support.waiting import PATIENCE


def operations(folder):
    uri = f"file:{folder}/state/journal.sqlite3?mode=ro"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as journal:
        return journal.execute("SELECT provider, user, status FROM operations").fetchall()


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
