"""The faults. Each strikes one call of one change, and then plays its part until that is over."""

import re
import threading
import time
from dataclasses import dataclass

from faults.rig import SETTLE, Layout
from support.waiting import PATIENCE, eventually

STAMP = re.compile(r"[0-9a-f]{20}-\w+")
INVISIBLE_FOR = SETTLE / 3
LEISURE = 1  # how long reads take once the client has its answer, which saves most of a watch's


@dataclass(frozen=True)
class Step:
    """The `number`th call of this name in a change, which its `wave`th commit announces."""

    change: str
    action: str
    number: int
    wave: int

    def __str__(self):
        return f"{self.change}/{self.action}" + (f"#{self.number + 1}" if self.number else "")


class Injection:
    """Does nothing but note the steps of a change. A subclass strikes one of them."""

    def __init__(self, rig, errand, step=None):
        self.rig, self.errand, self.step = rig, errand, step
        self.struck, self.steps = threading.Event(), []
        self._first_wave, self._is_watching = self.rig.waves, False
        self._lock = threading.Lock()

    def __call__(self, call, proceed):
        if call.is_read:
            time.sleep(LEISURE if self._is_watching else 0)
            return self.let_by(call, proceed)
        action = STAMP.sub("STAMP", call.action)
        with self._lock:
            number = sum(earlier == action for earlier, *_ in self.steps)
            self.steps.append((action, number, self.rig.waves - self._first_wave))
        if not self.step or (action, number) != (self.step.action, self.step.number):
            return self.let_by(call, proceed)
        return self.strike(call, proceed)

    def let_by(self, call, proceed):
        return proceed(call)

    def strike(self, call, proceed):
        """Sets `struck`."""
        raise NotImplementedError

    def follow_up(self, answered):
        """Runs beside the request, of which `answered` is the future."""

    def await_outcome(self):
        def has_one():
            [newest] = self.rig.operations.list("limit=1")
            return newest["status"] not in ("queued", "running", "undoing")

        eventually(has_one)

    def slow_down(self):
        self._is_watching = True


class Substitution(Injection):
    """Gives `reply(call)` in place of the cloud's."""

    takes_effect = False

    def strike(self, call, proceed):
        if self.takes_effect:
            proceed(call)
        self.struck.set()
        return self.reply(call)


class Refusal(Substitution):
    def reply(self, call):
        return self.rig.dialect.refusal(call)


class Throttle(Substitution):
    def reply(self, call):
        return self.rig.dialect.throttling(call)


class Breakdown(Substitution):
    def reply(self, call):
        return self.rig.dialect.breakdown(call)


class BreakdownAfter(Breakdown):
    takes_effect = True


class LostReply(Substitution):
    takes_effect = True

    def reply(self, _call):
        return None


class Invisibility(Injection):
    """Denies the call's new id for a while. If it has none, reads repeat their last replies."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._replies, self._conceal, self._until = {}, None, None

    def strike(self, call, proceed):
        reply = proceed(call)
        self._conceal = self.rig.dialect.concealer(call, reply) or self._repeat
        self.struck.set()
        return reply

    def _repeat(self, call, proceed):
        return self._replies.get((call.path, call.body)) or proceed(call)

    def let_by(self, call, proceed):
        if self._conceal:
            self._until = self._until or time.monotonic() + INVISIBLE_FOR
            return self._conceal(call, proceed) if time.monotonic() < self._until else proceed(call)
        reply = proceed(call)
        if call.is_read:
            self._replies[call.path, call.body] = reply
        return reply


class LostAndInvisible(Invisibility):
    def strike(self, call, proceed):
        super().strike(call, proceed)


class LateRequest(Injection):
    """Hangs up on the call, and delivers it once the operation has done without it."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._passable = threading.Event()
        self._passable.set()

    def strike(self, call, proceed):
        self._held = lambda: proceed(call)
        self.struck.set()

    def let_by(self, call, proceed):
        self._passable.wait(PATIENCE)
        return proceed(call)

    def deliver(self):
        """Other calls wait, so that a slow cloud cannot take longer over it than the window."""
        self._passable.clear()
        try:
            self._held()
        finally:
            self._passable.set()

    def follow_up(self, _answered):
        self.await_outcome()
        self.deliver()


class HangUp(Injection):
    def strike(self, call, proceed):
        self.errand.hang_up()
        self.struck.set()
        return proceed(call)


class Kill(Injection):
    takes_effect = False

    def strike(self, call, proceed):
        self.rig.gateway.crash()
        if self.takes_effect:
            proceed(call)
        self.struck.set()

    def follow_up(self, _answered):
        self.rig.restart()


class KillAfter(Kill):
    takes_effect = True


class FreezeAfterCommit(Injection):
    """The gateway wakes with its call still to send, when the other has finished the change."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.rig.on_wave = self._on_wave

    def _on_wave(self):
        if self.rig.waves - self._first_wave == self.step.wave:
            self.rig.freeze()
            self.struck.set()

    def strike(self, call, proceed):
        return proceed(call)

    def follow_up(self, answered):
        self.await_outcome()
        earlier = len(self.steps)
        self.rig.wake()
        answered.result()
        assert not self.steps[earlier:], f"the sleeper sent {self.steps[earlier:]}"


class FreezeWhileSending(LateRequest):
    """The same, but past the last check of its lease, so that the call does go out."""

    def strike(self, call, proceed):
        self.rig.freeze()
        super().strike(call, proceed)

    def follow_up(self, answered):
        super().follow_up(answered)
        self.rig.wake()


FAULTS = {
    Layout.PATIENT: {
        "refusal": Refusal,
        "throttle": Throttle,
        "500": Breakdown,
        "500-after": BreakdownAfter,
        "lost-reply": LostReply,
        "invisible": Invisibility,
        "lost-invisible": LostAndInvisible,
        "late": LateRequest,
        "hang-up": HangUp,
        "kill": Kill,
        "kill-after": KillAfter,
    },
    Layout.HASTY: {"early-refusal": Refusal, "early-late": LateRequest, "early-kill": KillAfter},
    Layout.PAIR: {"freeze": FreezeAfterCommit, "freeze-sending": FreezeWhileSending},
}
