"""Records a state folder in the format of the program under test: `pytest record.py`.

A recorded folder is never changed, and every later release must open it.
"""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

from support.occi import size
from support.waiting import eventually


def test_record(serve, cloud, proxy, tmp_path):
    gateway = serve(reply_within=0.5)
    alice, bob = gateway.client("alice"), gateway.client("bob")
    gateway.client("admin").get("/-/")

    gate = proxy.gate("RunInstances")
    aliased = alice.create("compute", size("t3-micro"), summary="Žluťoučký 東京")
    gate.open()
    eventually(lambda: alice.get(aliased)["state"] == "active")

    proxy.refuse("CreateVolume", "VolumeLimitExceeded", "No more volumes.")
    gate = proxy.gate("CreateVolume")
    failed = bob.create("storage", size=1, title="never made")
    gate.open()
    eventually(lambda: bob.get(failed)["state"] == "error")

    gate = proxy.gate("RunInstances")
    interrupted = bob.create("compute", size("t3-micro"), title="interrupted")
    gate.await_call()
    gateway.crash()

    copy = shutil.copytree(tmp_path / "state", tmp_path / "copy")
    with contextlib.closing(sqlite3.connect(copy / "journal.sqlite3")) as journal:
        [(version,)] = journal.execute("PRAGMA user_version")
    folder = shutil.copytree(tmp_path / "state", Path(__file__).with_name(f"format-{version}"))
    paths = {"aliased": aliased, "failed": failed, "interrupted": interrupted}
    paths["machine"] = cloud.machines()[0]["InstanceId"]
    folder.with_suffix(".json").write_text(json.dumps(paths, indent=2) + "\n")
