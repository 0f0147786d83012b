"""Plays a scenario's steps through the gateway, and checks each with the cloud itself.

docs/testing.md describes the language. Each step calls the method named by its first key.
"""

from collections import Counter

from support import occi
from support.occi import kind_of, refused

POWER_ACTIONS = {"start", "stop", "restart", "suspend"}
RESOURCE_KINDS = ("compute", "storage", "network")
ID_LISTS = {"volumes": "storage", "networks": "network", "machines": "compute"}


class Runner:
    def __init__(self, client, adapter):
        self._client, self._adapter = client, adapter
        self._paths = {}  # by the scenario's name for each entity, oldest first

    def play(self, steps):
        before = self._adapter.inventory()
        for step in steps:
            print("Step:", step)  # pytest shows it beside a failure
            self._take(**step)
        self._delete_the_rest()
        assert self._adapter.inventory() == before, "something was left behind"

    def _take(self, refused_with=None, **step):
        (verb, subject), *details = step.items()
        if not refused_with:
            getattr(self, verb)(subject, **dict(details))
            return
        before = self._adapter.inventory()
        with refused(*refused_with):
            getattr(self, verb)(subject, **dict(details))
        assert self._adapter.inventory() == before, "a refused request changed the cloud"

    def _delete_the_rest(self):
        """Links go with their machines."""
        for kind in RESOURCE_KINDS:
            for name in [name for name, path in self._paths.items() if kind_of(path) == kind]:
                self.delete(name)

    def _resolved(self, values):
        ends = {end: self._paths[values[end]] for end in ("source", "target") if end in values}
        return values | ends

    def create(self, kind, name=None, values=None, links=(), key=None, user_data=None, **checks):
        lines = [occi.link(self._paths[target]) for target in links]
        lines += occi.ssh_key(key) if key else []
        lines += occi.user_data(user_data) if user_data else []
        lines += [occi.IP_NETWORK] if kind == "network" else []
        self._paths[name] = self._client.create(kind, *lines, **self._resolved(values or {}))
        assert self._paths[name] in self._client.list(kind)
        self.check(name, **checks)

    def update(self, name, values, **checks):
        self._client.update(self._paths[name], **values)
        self.check(name, **checks)

    def act(self, name, action, **checks):
        self._client.act(self._paths[name], action)
        self.check(name, **checks)

    def delete(self, name):
        self._client.delete(self._paths[name])
        self.gone(name)

    def gone(self, name):
        path = self._paths.pop(name)
        with refused(404):
            self._client.get(path)
        assert path not in self._client.list(kind_of(path))

    def check(self, name, shows=None, offers=None, linked_to=None, cloud=None):
        path = self._paths[name]
        shown = self._client.get(path)
        for attribute, expected in self._resolved(shows or {}).items():
            actual = shown[attribute]
            if attribute in ("source", "target"):
                actual = actual.removeprefix(self._client.url)
            assert actual == expected, f"the {attribute} of {name}"
        if offers is not None:
            assert shown.actions & POWER_ACTIONS == set(offers) - self._adapter.lacks
        if linked_to is not None:
            targets = (shown.links("storagelink") | shown.links("networkinterface")).values()
            assert self._names(targets) == Counter(linked_to), f"the links of {name}"
        if cloud:
            self._confirm(path, cloud)

    def _confirm(self, path, expectations):
        facts = getattr(self._adapter, kind_of(path))(path)
        for fact, expected in expectations.items():
            if fact in ID_LISTS:
                paths = [f"/{ID_LISTS[fact]}/{self._adapter.name}_{each}" for each in facts[fact]]
                assert self._names(paths) == Counter(expected), f"the cloud's {fact} of {path}"
            elif fact not in self._adapter.hides:
                assert facts[fact] == expected, f"the cloud's {fact} of {path}"

    def _names(self, paths):
        """Counts the scenario's own among these, and so leaves out a default network."""
        names = {path: name for name, path in self._paths.items()}
        return Counter(names[path] for path in paths if path in names)
