"""Waiting for what happens in the background."""

import time

PATIENCE = 90  # seconds; on a busy machine, one change on OpenStack can take over 30


def eventually(probe):
    """The first true value that `probe` returns."""
    deadline = time.monotonic() + PATIENCE
    while not (value := probe()):
        assert time.monotonic() < deadline, f"still {value!r} after {PATIENCE} seconds"
        time.sleep(0.05)
    return value
