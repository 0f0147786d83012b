"""What the tests of costs and reservations share."""

import datetime
from concurrent.futures import ThreadPoolExecutor

from support.gateway import token_of
from support.occi import Refusal
from support.people import SANDBOX

NEW_YEAR = datetime.datetime(2031, 1, 1, tzinfo=datetime.UTC)


def at(minutes):
    return (NEW_YEAR + datetime.timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M:%SZ")


def box(**settings):
    return SANDBOX | {"capacity": 1000} | settings


def behind(url, **settings):
    """Another gateway as a plain OCCI server, whose sizes are free."""
    credentials = {"token": token_of("alice")}
    return {
        "mapping": "occi",
        "endpoint": url,
        "credentials": credentials,
        "bid_timeout": 0,
    } | settings


def rush(clients, count, *lines, **values):
    """Creates that many machines at once. Gives each one's path, or its status."""

    def create(number):
        try:
            return clients[number % len(clients)].create("compute", *lines, **values)
        except Refusal as refusal:
            return refusal.reply.status

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(create, range(count)))
