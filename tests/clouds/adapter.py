"""What tests need to know of a cloud, in words that are the same for every cloud."""

from abc import ABC, abstractmethod


class Adapter(ABC):
    """One test's account on a cloud. Resources go by OCCI path, and are named by native id.

    The account's default image must be called `debian-12`, and a machine that names no network
    must be possible. Where sizes are fixed, there must be ones of 2 GiB, and of 2 cores and 4 GiB.
    """

    name: str  # of the provider in the configuration
    provider: dict  # its settings, with the proxy as the endpoint
    cloud = None  # the account, asked directly
    proxy = None  # a clouds.proxy.Proxy between the gateway and the account
    lacks = frozenset()  # actions on machines, and "detached growth" of volumes
    hides = frozenset()  # the facts below that the cloud does not tell

    def inventory(self):
        """All that exists, by id, with what a change could leave different."""
        return self.cloud.inventory()

    @abstractmethod
    def compute(self, path):
        """The facts of a machine.

        title, cores, memory (GiB), state (running, stopped or suspended), key (the public one, or
        None), user_data (text, or None), volumes (data volumes' ids), networks (an id for each
        interface).
        """

    @abstractmethod
    def storage(self, path):
        """The facts of a volume: title, size (GiB), machines (the ids of those that hold it)."""

    @abstractmethod
    def network(self, path):
        """The facts of a network: title, address (in CIDR notation)."""

    def crowd(self, count):
        """Has a fresh account report that many running machines, each with one interface."""
        for _ in range(count):
            self.cloud.launch()
