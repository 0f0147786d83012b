"""Follows docs/tutorial.md: runs its shell blocks, and looks for the output that it shows."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess

from support.gateway import SANITIZER_REPORT, environment
from support.places import CHECKOUT
from support.waiting import PATIENCE

BLOCK = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
MARK = "--- the next block ---"


def on_free_ports(page):
    with socket.socket() as cloud, socket.socket() as gateway:
        for written, holder in {"8080": cloud, "8787": gateway}.items():
            holder.bind(("127.0.0.1", 0))
            page = re.sub(rf"\b{written}\b", str(holder.getsockname()[1]), page)
    return page


def run_script(script, folder, path):
    """Ends whatever the script has started, however it ends itself."""
    output = folder / "output"
    with output.open("w") as file:
        shell = subprocess.Popen(
            ["bash", "-e", "-c", script],
            cwd=folder,
            env=environment(folder, {"PATH": path}),
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        assert shell.wait(3 * PATIENCE) == 0, output.read_text()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    return output.read_text()


def test_the_tutorial_leads_to_a_working_provider(dragoman, tmp_path):
    shutil.copytree(CHECKOUT / "docs/tutorial", tmp_path, dirs_exist_ok=True)
    blocks = BLOCK.findall(on_free_ports((CHECKOUT / "docs/tutorial.md").read_text()))
    script = f"echo '{MARK}'\n".join(commands for commands, _ in blocks) + "wait\n"
    output = run_script(script, tmp_path, f"{dragoman.parent}:{os.environ['PATH']}")

    for (_, shown), printed in zip(blocks, output.split(MARK), strict=True):
        for line in shown.splitlines():
            assert line in printed
    assert not SANITIZER_REPORT.search(output + (tmp_path / "dragoman.log").read_text())
    changes = re.findall(r'"((?:POST|PUT|DELETE) \S+)', (tmp_path / "minicloud.log").read_text())
    assert changes == [
        "POST /machines",
        *("POST /machines/m1/stop", "PUT /machines/m1", "POST /machines/m1/start"),
        *("POST /machines/m1/stop", "DELETE /machines/m1"),
    ]
