"""One of the soak's clients. It knows how its one machine and one volume should be."""

import itertools
import random
import time
from dataclasses import dataclass, replace

from clouds.opennebula.images import Image
from clouds.opennebula.machines import Machine
from faults.errand import Errand, creation, deletion, invocation, is_passing, is_verdict, update
from faults.trial import demand, location_in
from support import occi
from support.operations import HEADER
from support.waiting import PATIENCE


@dataclass(frozen=True)
class Holdings:
    machines: int = 0
    volumes: int = 0
    attachments: int = 0
    memory: float | None = None
    state: str | None = None


def has_lost_call(operation):
    return any(step["state"] == "uncertain" for step in operation["steps"])


class Tenant:
    def __init__(self, name, seed, soak):
        self.name, self.holdings, self.paths = name, Holdings(), {}
        self.husks = []  # the paths of what was promised, and then could not be made
        self._random, self._soak = random.Random(f"{seed} {name}"), soak
        self._keys = (f"{name}-{number}" for number in itertools.count())

    def _wishes(self):
        """Each possible request, with its name and the holdings that it leads to."""
        now, machine, volume = self.holdings, self.paths.get("compute"), self.paths.get("storage")
        if self.husks:
            yield "delete husk", deletion(self.husks[0]), now
            return
        if not now.volumes:
            yield (
                "create volume",
                creation("storage", title=self.name, size=1),
                replace(now, volumes=1),
            )
        elif not now.attachments:
            yield "delete volume", deletion(volume), replace(now, volumes=0)
        if not now.machines:
            lines = *occi.ssh_key(), *([occi.link(volume)] if volume else [])
            request = creation("compute", *lines, title=self.name, cores=1, memory=1)
            yield "create", request, Holdings(1, now.volumes, now.volumes, 1, "running")
            return
        yield "delete", deletion(machine), Holdings(volumes=now.volumes)
        if now.state not in ("running", "stopped"):  # its create failed after the answer
            return
        memory = now.memory % 3 + 1
        yield "resize", update(machine, memory=memory), replace(now, memory=memory)
        action, state = ("stop", "stopped") if now.state == "running" else ("start", "running")
        yield action, invocation(machine, action), replace(now, state=state)
        if now.attachments:
            yield "unlink", deletion(self.paths["storagelink"]), replace(now, attachments=0)
        elif volume:
            request = creation("storagelink", source=machine, target=volume)
            yield "link", request, replace(now, attachments=1)

    def _insist(self, request):
        """Asks one gateway after another, with one key, until there is a result that will stay."""
        key, deadline = next(self._keys), time.monotonic() + 2 * PATIENCE
        failed = set()  # operations; the key gives one of them again only if it left a trace
        while time.monotonic() < deadline:
            errand = Errand(self._soak.any_url(), request, key)
            if self._random.random() < self._soak.weather.share:
                errand.send_and_hang_up()
                self._soak.weather.tally["hang_up"] += 1
            elif is_verdict(reply := errand.run()):
                if not is_passing(reply) or (
                    reply.status != 503 and reply.headers[HEADER] in failed
                ):
                    return reply
                failed |= {reply.headers[HEADER]} - {None}
            time.sleep(0.2)
        raise AssertionError(f"{self.name}: no gateway gives a result for {request}")

    def _observe(self):
        """The cloud's own word."""
        machines, volumes = (self._soak.owned(kind, self.name) for kind in (Machine, Image))
        if not machines:
            return Holdings(volumes=len(volumes))
        facts = self._soak.adapter.compute(machines[0])
        counts = len(machines), len(volumes), len(facts["volumes"])
        return Holdings(*counts, facts["memory"], facts["state"])

    def _follow(self, reply):
        """Reads its things where the answers said that they are, which may be at an alias."""
        now = self.holdings
        counts = {"compute": now.machines, "storage": now.volumes, "storagelink": now.attachments}
        if new := location_in(reply):
            self.paths[occi.kind_of(new)] = new
        if new and not counts[occi.kind_of(new)]:
            assert self._soak.read(new)["state.message"]
            self.husks.append(new)
        self.paths = {kind: path for kind, path in self.paths.items() if counts[kind]}
        if now.machines:
            links = self._soak.read(self.paths["compute"]).links("storagelink")
            shown = [link for link, to in links.items() if to == self.paths.get("storage")]
            demand(len(shown), now.attachments, "the links shown")
            if shown:
                self.paths["storagelink"] = shown[0]
        elif now.volumes:
            self._soak.read(self.paths["storage"])

    def _judge(self, reply, operation, goal):
        before, self.holdings = self.holdings, self._observe()
        status = operation["status"]
        if reply.status >= 400:
            is_finished_late = operation.get("intent") == "delete" and has_lost_call(operation)
            demand(status == "done" and not is_finished_late, False, "after a failure, being done")
        elif status != "done":
            demand(operation.get("acknowledged"), True, "failing after success, being early")
        if status == "done":
            demand(self.holdings, goal, "the holdings")
        elif reply.status == 201 and self.holdings != before:  # what was promised stays
            counts = self.holdings.machines, self.holdings.volumes
            demand(counts, (goal.machines, goal.volumes), "the machines and volumes")
        else:
            demand(self.holdings, before, "the holdings")
        self._follow(reply)

    def act(self):
        """Makes one change, waits until it is settled, and checks the cloud. Returns its status."""
        before = self.holdings
        name, request, goal = self._random.choice(list(self._wishes()))
        reply = self._insist(request)
        operation = self._soak.await_end(reply.headers[HEADER])
        self._soak.weather.await_late_requests()
        try:
            self._judge(reply, operation, goal)
        except AssertionError as cause:
            story = f"{self.name}: {name} of {before}: {reply.status} {reply.text[:300]}"
            raise AssertionError(f"{story}\n{cause}\n{operation}") from cause
        if name == "delete husk" and operation["status"] == "done":
            self.husks.pop(0)
        return name, operation["status"]
