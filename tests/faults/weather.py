"""Random faults at a proxy, for the soak."""

import random
import threading
from collections import Counter

LATEST = 1.5  # seconds by which a request may be late
READ_FAULTS = ("throttle", "500", "lost_reply")
CHANGE_FAULTS = (*READ_FAULTS, "refusal", "500_after", "late")


class Weather:
    """A fault for every call, which strikes a share of them."""

    def __init__(self, dialect, seed, share):
        self.tally, self.share = Counter(), share
        self._dialect, self._random = dialect, random.Random(seed)
        self._under_way = set()

    def __call__(self, call, proceed):
        if self._random.random() >= self.share / (5 if call.is_read else 1):
            return proceed(call)
        fault = self._random.choice(READ_FAULTS if call.is_read else CHANGE_FAULTS)
        self.tally[fault] += 1
        return getattr(self, f"_{fault}")(call, proceed)

    def _refusal(self, call, _proceed):
        return self._dialect.refusal(call)

    def _throttle(self, call, _proceed):
        return self._dialect.throttling(call)

    def _500(self, call, _proceed):
        return self._dialect.breakdown(call)

    def _500_after(self, call, proceed):
        return proceed(call) and self._dialect.breakdown(call)

    def _lost_reply(self, call, proceed):
        proceed(call)

    def _late(self, call, proceed):
        def deliver():
            proceed(call)
            self._under_way.remove(delivered)
            delivered.set()

        self._under_way.add(delivered := threading.Event())
        threading.Timer(self._random.uniform(0, LATEST), deliver).start()

    def await_late_requests(self):
        for delivered in list(self._under_way):
            delivered.wait()
