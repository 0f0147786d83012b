"""One round of bidding: a gateway calls nine others on this machine, and ranks their bids."""

import contextlib
import json
import statistics
import time

from support.gateway import configuration, serving, token_of
from support.market import box

PEERS = 9
ROUNDS = 200


def median_milliseconds(work):
    """After as many rounds to warm up as there are peers."""
    times = []
    for _ in range(PEERS + ROUNDS):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times[PEERS:]) * 1e3


def measure(dragoman, folder):
    """Milliseconds at the client: for the ranking, and for a whole create at the winner."""
    with contextlib.ExitStack() as running:

        def start(name, **providers):
            (folder / name).mkdir()
            config = configuration(**providers)
            return running.enter_context(serving(dragoman, config, folder / name))

        peers = {}
        for number in range(PEERS):
            cloud = box(rates={"core": 1 - number / 10}, capacity=PEERS + ROUNDS)
            peers[f"peer{number}"] = {
                "mapping": "occi",
                "endpoint": start(f"peer{number}", box=cloud).url,
                "credentials": {"token": token_of("alice")},
            }
        alice = start("buyer", **peers).client("alice")
        cheapest_first = list(reversed(peers))

        def rank():
            ranked = json.loads(alice.request("GET", "/dragoman/offers?cores=2").text)["ranked"]
            assert [offer["provider"] for offer in ranked] == cheapest_first

        def create():
            assert alice.create("compute", cores=2).startswith(f"/compute/{cheapest_first[0]}_")

        alice.get("/-/")
        return median_milliseconds(rank), median_milliseconds(create)
