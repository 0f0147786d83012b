"""Accounts that can be used side by side. Each cloud is a context that gives an opener of them."""

import contextlib
import itertools

from clouds.ec2_adapter import Ec2Adapter
from clouds.ec2_strictness import enforce_states
from clouds.fault_proxy import FaultProxy
from clouds.moto import NO_KEY, Account, Moto, connect
from clouds.opennebula.account import stand_in_account
from clouds.opennebula.adapter import OpenNebulaAdapter
from clouds.opennebula.proxy import OpenNebulaProxy
from clouds.opennebula.server import answer
from clouds.openstack.adapter import OpenStackAdapter
from clouds.openstack.control_plane import operator
from clouds.openstack.project import Project
from clouds.openstack.proxy import OpenStackProxy
from clouds.proxy import Reply


class ShortCut(OpenNebulaProxy):
    """Asks the stand-in without HTTP, which would cost more than the answer."""

    def __init__(self, account):
        super().__init__(account.url)
        self._daemon = account.controls

    def forward(self, call):
        return Reply(200, answer(self._daemon, call.body), {"Content-Type": "text/xml"})


@contextlib.contextmanager
def stand_in():
    with stand_in_account() as account, ShortCut(account) as proxy:
        yield OpenNebulaAdapter(account, proxy)


@contextlib.contextmanager
def opennebula(_folder):
    yield stand_in


@contextlib.contextmanager
def ec2(folder):
    numbers = itertools.count(100_000_000_000)

    @contextlib.contextmanager
    def open_account():
        role = connect("sts", moto.url, NO_KEY).assume_role(
            RoleArn=f"arn:aws:iam::{next(numbers)}:role/sweeper", RoleSessionName="sweep"
        )
        account = Account(
            turnstile.url, NO_KEY | {"access_key": role["Credentials"]["AccessKeyId"]}
        )
        with FaultProxy(turnstile.url, moto.catalog) as proxy:
            enforce_states(proxy, account)
            yield Ec2Adapter(account, proxy)

    # Even in different accounts, moto must have one call at a time.
    with Moto(folder / "moto.log") as moto, FaultProxy(moto.url, moto.catalog) as turnstile:
        yield open_account


@contextlib.contextmanager
def openstack(folder):
    @contextlib.contextmanager
    def open_account():
        project = Project(admin)
        with OpenStackProxy(project.endpoints) as proxy:
            yield OpenStackAdapter(project, proxy)

    with operator(folder) as admin:
        yield open_account


CLOUDS = {"opennebula": opennebula, "ec2": ec2, "openstack": openstack}
