"""Configures and runs the program under test, and holds it to a clean exit."""

import os
import re
import select
import signal
import subprocess
from urllib.parse import urlsplit

import yaml

from support.occi import Client
from support.waiting import PATIENCE, eventually

ROLES = {"admin": "admin", "alice": "write", "bob": "write", "reader": "read"}
INHERITED = ("PATH", "DRAGOMAN_DATA_DIR", "DRAGOMAN_PLUGIN_DIR", "ASAN_OPTIONS")
RELOAD_VERDICT = re.compile(r"(?:not )?reloaded.*")
SANITIZER_REPORT = re.compile(r"\w+Sanitizer|runtime error:")


def token_of(user):
    return f"the-secret-token-of-{user}"


def configuration(**providers):
    """Changes are answered when done, however slow the machine that runs the tests."""
    return {
        "listen": "127.0.0.1:0",
        "state": "./state",
        "reply_within": PATIENCE,
        "users": {user: {"token": token_of(user), "role": role} for user, role in ROLES.items()},
        "providers": providers,
    }


def write_configuration(folder, config):
    for name, provider in config["providers"].items():
        host = urlsplit(provider.get("endpoint", "")).hostname
        is_local = host == "127.0.0.1" or provider.get("mapping", "").endswith("sandbox")
        assert is_local, f"the provider {name} needs an endpoint on loopback"
    path = folder / "dragoman.yaml"
    path.write_text(yaml.safe_dump(config, sort_keys=False))
    return path


def environment(home, extra=None):
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return inherited | {"HOME": str(home), "UBSAN_OPTIONS": "print_stacktrace=1"} | (extra or {})


def run(command, folder, env=None):
    """Runs a command to its end in `folder`, whatever its exit status."""
    result = subprocess.run(
        command,
        cwd=folder,
        env=environment(folder, env),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert result.returncode >= 0, result.stderr
    assert not SANITIZER_REPORT.search(result.stderr), result.stderr
    return result


class Gateway:
    """A command that serves, running in `folder` for the length of a `with` block."""

    _has_crashed = False

    def __init__(self, command, folder, env=None):
        self.folder = folder
        self._log = folder / "dragoman.log"
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment(folder, env),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def __enter__(self):
        spoke = select.select([self.process.stdout], [], [], PATIENCE)[0]
        line = self.process.stdout.readline() if spoke else ""
        ready = re.fullmatch(r"Dragoman is listening on (https?://\S+)\n", line)
        if not ready:
            self._kill()
            raise AssertionError(f"the gateway did not start: {line}\n{self.log}")
        self.url = ready[1]
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def client(self, user=None):
        return Client(self.url, {"Authorization": f"Bearer {token_of(user)}"} if user else {})

    def reload(self, config=None):
        """Sends SIGHUP, after writing `config` if one is given. Returns the log's verdict."""
        if config:
            write_configuration(self.folder, config)
        earlier = len(RELOAD_VERDICT.findall(self.log))
        self.process.send_signal(signal.SIGHUP)
        return eventually(lambda: RELOAD_VERDICT.findall(self.log)[earlier:])[0]

    def crash(self):
        """Ends it with `kill -9`."""
        self._kill()
        self._has_crashed = True

    def stop(self):
        self.process.terminate()
        try:
            status = self.process.wait(PATIENCE)
        finally:
            self._kill()
            print(self.log, end="")  # pytest shows it beside a failure
        assert status == 0 or self._has_crashed, f"the gateway exited with status {status}"
        assert not SANITIZER_REPORT.search(self.log), "the gateway's log has a sanitizer's report"

    def _kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


def serving(dragoman, config, folder):
    return Gateway([dragoman, "serve", "-c", write_configuration(folder, config)], folder)
