"""What the small stand-ins share: one call at a time, refusals, and work that takes a while."""

import copy
import threading
import uuid

from clouds.proxy import Proxy


class Fault(Exception):
    def __init__(self, status, code, message):
        self.status, self.code, self.message = status, code, message


def require(condition, status, code, message):
    if not condition:
        raise Fault(status, code, message)


def new_id():
    return str(uuid.uuid4())


class Account:
    """Records by kind and id. Work ends at once, or with `pace` after that many reads."""

    def __init__(self, *kinds):
        self.kinds = {kind: {} for kind in kinds}
        self.pace = 0
        self._work = []

    def all(self, kind):
        return list(self.kinds[kind].values())

    def inventory(self):
        return copy.deepcopy(self.kinds)

    def later(self, finish):
        if self.pace:
            self._work.append((self.pace, finish))
        else:
            finish()

    def note_read(self):
        work, self._work = self._work, []
        for reads, finish in work:
            if reads > 1:
                self._work.append((reads - 1, finish))
            else:
                finish()


class StandIn(Proxy):
    """A subclass gives `call_type`, `carry_out(call)` and `fault_reply(fault)`."""

    def __init__(self, account):
        super().__init__()
        self.account, self._lock = account, threading.Lock()

    def forward(self, call):
        with self._lock:
            try:
                return self.carry_out(call)
            except Fault as fault:
                return self.fault_reply(fault)
            finally:
                if call.is_read:
                    self.account.note_read()

    def refuse(self, action, status, code, message, **selection):
        self.add(action, lambda *_: self.fault_reply(Fault(status, code, message)), **selection)
