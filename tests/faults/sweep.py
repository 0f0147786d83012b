"""Strikes every step of every change with every fault, on each cloud. See docs/faults.md."""

import argparse
import contextlib
import os
import queue
import re
import sys
import tempfile
import threading
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clouds.moto import shut_out_real_accounts
from faults.accounts import CLOUDS
from faults.dialects import DIALECTS
from faults.injections import FAULTS
from faults.rig import Layout, Rig
from faults.trial import Breach, Case, live, lives_for, survey
from support.postgres import running_postgres


def say(*words):
    print(*words, file=sys.__stdout__, flush=True)


class Sweep:
    """Of one cloud. Lanes run side by side, and each keeps its rig until a case fails on it."""

    def __init__(self, cloud, open_account, folder, postgres):
        self.cloud, self.tally = cloud, Counter()
        self._open_account, self._folder, self._postgres = open_account, folder, postgres
        self._one_at_a_time = threading.Lock()

    @contextlib.contextmanager
    def _rig(self, layout):
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        with contextlib.ExitStack() as stack:
            with self._one_at_a_time:
                adapter = stack.enter_context(self._open_account())
                rig = Rig(
                    os.environ["DRAGOMAN"],
                    adapter,
                    DIALECTS[self.cloud],
                    folder,
                    layout,
                    self._postgres,
                )
                stack.enter_context(rig).start()
            yield rig

    def _report(self, case, verdict, details=""):
        self.tally[verdict] += 1
        say(f"{verdict:6} {self.cloud}/{case}{details}")

    def _live(self, rig, cases, lives):
        def report(case, is_made):
            cases.remove(case)
            self._report(case, "goal" if is_made else "before")

        try:
            live(rig, list(cases), self._censuses, report)
        except Breach as breach:
            self._report(breach, "FAILED", f"\nlogs: {rig.folder}")
            if breach.case and (rest := [each for each in cases if each != breach.case]):
                lives.put(rest)
            raise

    def _lane(self, lives, layout):
        while not lives.empty():
            try:
                with contextlib.suppress(Breach, queue.Empty), self._rig(layout) as rig:
                    while True:
                        self._live(rig, lives.get_nowait(), lives)
            except Exception:
                self._report("", "FAILED", traceback.format_exc())
                return

    def run(self, pattern):
        with self._rig(Layout.PAIR) as rig:
            steps, self._censuses = survey(rig)
        count, lanes = 0, DIALECTS[self.cloud].lanes
        with ThreadPoolExecutor(lanes) as pool:
            for layout, faults in FAULTS.items():
                cases = [Case(step, fault) for step in steps for fault in faults]
                cases = [case for case in cases if re.search(pattern, f"{self.cloud}/{case}")]
                count += len(cases)
                lives = queue.Queue()
                for life in lives_for(cases):
                    lives.put(life)
                for _ in range(min(lives.qsize(), len(faults), lanes)):
                    pool.submit(self._lane, lives, layout)
            say(f"{self.cloud}: {len(steps)} steps, {count} cases")
        say(f"{self.cloud}: {dict(self.tally)}")
        return self.tally["goal"] + self.tally["before"] == count and not self.tally["FAILED"]


def main():
    parser = argparse.ArgumentParser("scripts/sweep", description=__doc__)
    parser.add_argument("--cloud", choices=CLOUDS, action="append", help="by default, all")
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for cases")
    options = parser.parse_args()
    shut_out_real_accounts()
    logs, passed = Path(tempfile.mkdtemp(prefix="sweep-")), True
    say(f"Logs are in {logs}")
    with running_postgres() as postgres, open(os.devnull, "w") as sys.stdout:
        for cloud in options.cloud or CLOUDS:
            (folder := logs / cloud).mkdir()
            with CLOUDS[cloud](folder) as open_account:
                passed &= Sweep(cloud, open_account, folder, postgres).run(options.pattern)
    sys.stdout = sys.__stdout__
    return not passed


if __name__ == "__main__":
    sys.exit(main())
