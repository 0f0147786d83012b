"""Calls that a provider throttles, or does not answer."""

import time
from concurrent.futures import ThreadPoolExecutor

from clouds.fault_proxy import Reply
from support.occi import Refusal, provider, refused
from support.waiting import eventually


def test_retry_after_is_kept_to(alice, proxy):
    alice.list("compute")
    arrivals = []

    def busy_at_first(call, proceed):
        arrivals.append(time.monotonic())
        busy = Reply.error("RequestLimitExceeded", "Later.", 503)
        return proceed(call) if arrivals[1:] else Reply(503, busy.body, {"Retry-After": "1"})

    proxy.add("DescribeInstances", busy_at_first)
    assert alice.list("compute") == []
    assert arrivals[1] - arrivals[0] >= 1


def test_a_silent_provider_is_not_called_by_everyone_and_comes_back(config, serve, proxy):
    config["providers"]["aws"]["call_timeout"] = 1.5
    config["providers"]["box"] = {"mapping": "sandbox"}
    alice = serve().client("alice")
    eventually(lambda: lists(alice))
    proxy.gate("DescribeInstances")
    with ThreadPoolExecutor(5) as background:
        assert not any(background.map(lists, [alice] * 5))
    calls = len(proxy.calls)
    with refused(503, "aws", "stopped answering", "timed out"):
        alice.list("compute")
    assert len(proxy.calls) == calls
    assert alice.list("compute", matching=provider("box")) == []
    proxy.heal()
    eventually(lambda: lists(alice))


def lists(client):
    try:
        return client.list("compute") == []
    except Refusal:
        return False
