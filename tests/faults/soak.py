"""Mixed operations under random faults, kills and a database restart. See docs/faults.md."""

import argparse
import base64
import contextlib
import json
import os
import random
import re
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clouds.opennebula.daemon import Datastore
from clouds.opennebula.machines import Machine
from faults.accounts import stand_in
from faults.dialects import DIALECTS
from faults.errand import Errand, Request, is_passing
from faults.rig import impatient_configuration
from faults.tenant import Tenant
from faults.trial import demand
from faults.weather import Weather
from support.gateway import Gateway, write_configuration
from support.occi import kind_of
from support.postgres import running_postgres
from support.waiting import PATIENCE

DIALECT = DIALECTS["opennebula"]
# The first is never killed, and frees memory at once. The last answers before its work is done.
GATEWAYS = (
    ({}, {"ASAN_OPTIONS": "quarantine_size_mb=0:thread_local_quarantine_size_kb=0"}),
    ({}, {}),
    ({"reply_within": 0.1}, {}),
)
WINDOW = 10  # reconcile_for
DEFAULTS = {"operations": 10_000, "kills": 100, "tenants": 64, "faults": 5, "seed": 1}
MOST_GROWTH = 0.05  # from the second quarter of the run to the last


class Soak(contextlib.ExitStack):
    def __init__(self, dragoman, postgres, folder, seed, share):
        super().__init__()
        self.outcomes, self.breaches, self.sizes, self.kills = Counter(), [], [], 0
        self.weather = Weather(DIALECT, seed, share)
        self._dragoman, self._postgres, self._folder = dragoman, postgres, folder
        self._seed, self._random = seed, random.Random(seed)

    def start(self):
        self.adapter = self.enter_context(stand_in())
        self._daemon = self.adapter.cloud.controls
        self._daemon.pools[Datastore][100].free = 1 << 30
        self._config = impatient_configuration(self.adapter, self._folder, WINDOW)
        self._config["state"] = self._postgres.fresh_database()
        self._gateways = [self._serve(number) for number in range(len(GATEWAYS))]
        self.callback(self._stop_gateways)
        self.adapter.proxy.add(".*", self.weather)
        return self

    def _serve(self, number):
        settings, environment = GATEWAYS[number]
        (folder := self._folder / f"gateway-{number}").mkdir(exist_ok=True)
        command = [
            self._dragoman,
            "serve",
            "-c",
            write_configuration(folder, self._config | settings),
        ]
        return Gateway(command, folder, environment).__enter__()

    def _stop_gateways(self):
        """Each must exit cleanly, which under ASan means without a leak."""
        with contextlib.ExitStack() as stopping:
            for gateway in self._gateways:
                stopping.push(gateway)

    def any_url(self):
        return random.choice(self._gateways).url

    def read(self, path):
        """Tries any gateway until the weather lets a read through."""
        deadline = time.monotonic() + PATIENCE
        while not (reply := Errand(self.any_url(), Request("GET", path)).run()) or is_passing(
            reply
        ):
            assert time.monotonic() < deadline, f"{path} cannot be read"
            time.sleep(0.2)
        demand(reply.status, 200, f"reading {path}")
        return reply

    def await_end(self, operation):
        if not operation:
            return {"status": "refused"}
        deadline, pause = time.monotonic() + 3 * PATIENCE, 0.2
        while (shown := json.loads(self.read(f"/dragoman/operations/{operation}").text))["open"]:
            assert time.monotonic() < deadline, f"it does not settle: {shown}"
            time.sleep(pause := min(1.5 * pause, 2))
        return shown

    def owned(self, kind, title):
        """The numbers of the stand-in's live things of this kind and title."""
        encoded = base64.b64encode(title.encode()).decode()
        with self._daemon.up_to_date():
            return [
                thing.id
                for thing in self._daemon.pools[kind].values()
                if title == thing.name or encoded == thing.template.text("DRAGOMAN_TITLE")
                if thing.state != "DONE"
            ]

    def _tidy(self):
        """Drops what would slow the harness: the proxy's record, and machines long since done."""
        self.adapter.proxy.calls.clear()
        with self._daemon.up_to_date():
            machines = self._daemon.pools[Machine]
            for number in [number for number, vm in machines.items() if vm.state == "DONE"][:-50]:
                del machines[number]

    def _resident_size(self):
        status = Path(f"/proc/{self._gateways[0].process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024

    def _kill_one(self):
        number = self._random.randrange(1, len(GATEWAYS))
        assert self._gateways[number].process.poll() is None, self._gateways[number].log[-4000:]
        self._gateways[number].crash()
        self._gateways[number] = self._serve(number)
        self.kills += 1

    def _make_trouble(self, operations, kills, tenancies, report):
        """Spreads the kills evenly over the operations, and restarts the database half-way."""
        while self.kills < kills and not all(each.done() for each in tenancies):
            if self.outcomes.total() < operations * (self.kills + 1) / (kills + 1):
                time.sleep(0.1)
                continue
            self._kill_one()
            self._tidy()
            self.sizes.append(self._resident_size())
            report(
                f"{self.outcomes.total()} operations, {self.kills} kills, {self.sizes[-1]:.1f} MB"
            )
            if self.kills == (kills + 1) // 2:
                with self._postgres.down():
                    time.sleep(1)

    def _occupy(self, tenant, tickets, report):
        try:
            while tickets.acquire(blocking=False):
                self.outcomes[tenant.act()] += 1
        except AssertionError as breach:
            self.breaches.append(breach)
            report(f"FAILED {breach}")

    def _take_stock(self, tenants):
        inventory = self.adapter.inventory()
        held = Counter(
            vm=sum(each.holdings.machines for each in tenants),
            image=sum(each.holdings.volumes for each in tenants),
        )
        demand(DIALECT.census(inventory), held, "the cloud's inventory")
        for kind in ("compute", "storage"):
            paths = {each.paths[kind] for each in tenants if kind in each.paths}
            paths |= {husk for each in tenants for husk in each.husks if kind_of(husk) == kind}
            listed = self.read(f"/{kind}/").locations
            demand(sorted(listed), sorted(paths), "the listing")
        demand(json.loads(self.read("/dragoman/operations?open").text)["operations"], [], "open")

    def run(self, operations, kills, tenant_count, report=print):
        tenants = [Tenant(f"tenant-{number}", self._seed, self) for number in range(tenant_count)]
        tickets = threading.Semaphore(operations)
        with ThreadPoolExecutor(tenant_count) as pool:
            tenancies = [pool.submit(self._occupy, each, tickets, report) for each in tenants]
            self._make_trouble(operations, kills, tenancies, report)
        for each in tenancies:
            each.result()
        assert not self.breaches, f"{len(self.breaches)} breaches, first {self.breaches[0]}"
        self._take_stock(tenants)

    def growth(self):
        quarter = len(self.sizes) // 4
        early, late = self.sizes[quarter : 2 * quarter], self.sizes[-quarter:]
        return statistics.median(late) / statistics.median(early) - 1


def main():
    parser = argparse.ArgumentParser("scripts/soak", description=__doc__)
    for name, default in DEFAULTS.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"{default} by default")
    options = parser.parse_args()
    if options.kills < 4:
        parser.error("memory is measured at each kill, so there must be at least four")
    logs = Path(tempfile.mkdtemp(prefix="soak-"))
    say(f"Logs are in {logs}")
    with (
        open(os.devnull, "w") as silence,
        contextlib.redirect_stdout(silence),
        running_postgres() as postgres,
        Soak(os.environ["DRAGOMAN"], postgres, logs, options.seed, options.faults / 100) as soak,
    ):
        try:
            soak.start().run(options.operations, options.kills, options.tenants, say)
        finally:
            for (name, status), count in sorted(soak.outcomes.items()):
                say(f"{count:6} {name}: {status}")
            say(f"Faults: {dict(soak.weather.tally)}")
    say(f"Memory grew by {soak.growth():.1%}. The gateways exited cleanly.")
    return soak.growth() > MOST_GROWTH


def say(*words):
    print(*words, file=sys.__stdout__, flush=True)


if __name__ == "__main__":
    sys.exit(main())
