"""Scaling and repair. Metrics come only from a server of the test's own."""

import json
import random
import shutil
import socket
from urllib.parse import parse_qs

import pytest

from support.clock import Clock
from support.deployments import PREFIXES, PUBLIC_URL, Deployer, at
from support.gateway import Gateway, configuration, write_configuration
from support.occi import native, provider
from support.operations import settle_in
from support.places import CHECKOUT
from support.shared_gateway import SANDBOX
from support.supervised import Loads, Supervised, terminate
from support.waiting import eventually

VOLUME = 'app:volume [ app:name "data" ; app:size 1 ; app:mount "/srv/data" ] ;'
SCALED = 'app:instances "jobs / 10" ; app:maxInstances 5 ;'


@pytest.fixture
def loads():
    with Loads() as server:
        yield server


@pytest.fixture
def config(loads):
    box = SANDBOX | {"rates": {"machine": 0.1}}
    return configuration(box=box) | {"public_url": PUBLIC_URL, "supervision": loads.settings()}


@pytest.fixture
def proxy():
    return None


@pytest.fixture
def deploy(dragoman, loads):
    def start(gateway, worker=SCALED, goals="", source=None, more=""):
        source = source or f'app:url "{loads.url}/loads/jobs"'
        user = Deployer(dragoman, gateway)
        user.deploy(f"""{PREFIXES}
            :farm a app:Application ; {goals} app:name "farm" .
            :jobs a app:LoadMetric ; app:expected 10 ; {source} .
            :worker a app:Component ; {worker} app:alone true . {more}""")
        return Supervised(user, "farm")

    return start


def test_it_follows_the_load_within_its_bounds_and_keeps_volumes(serve, deploy, loads):
    farm = deploy(serve(), SCALED + VOLUME)
    loads.pages["/loads/jobs"] = 900
    assert "jobs is 900, and it was sized for 10" in farm.await_event(
        "scaling: add worker-2 at box"
    )
    farm.await_event("scaling is done")
    volumes = farm.volumes()
    assert len(farm.machines()) == len(volumes) == 5

    del loads.pages["/loads/jobs"]
    farm.await_event("cannot read jobs; the reply has status 404")
    farm.await_looks(5)
    assert len(farm.machines()) == 5

    loads.pages["/loads/jobs"] = 0
    farm.await_event("scaling is done", times=2)
    assert list(farm.machines()) == ["worker-1"]
    assert set(farm.user.client.list("storage")) == volumes

    loads.pages["/loads/jobs"] = 20
    farm.await_event("scaling is done", times=3)
    assert len(farm.machines()) == 2
    assert set(farm.user.client.list("storage")) == volumes
    assert "scaling: remove worker-2" in farm.user.succeed("status", "farm")


def test_a_singleton_is_resized_by_a_prometheus_query(serve, deploy, loads):
    query = "sum(jobs{queue='a&b'})"
    result = {"resultType": "vector", "result": [{"metric": {}, "value": [1, "40"]}]}
    source = f'app:url "{loads.url}/loads" ; app:query "{query}"'
    farm = deploy(serve(), 'app:cores "jobs / 10" ;', source=source)
    machine = farm.machines()["worker-1"]["location"]
    loads.pages["/loads/api/v1/query"] = json.dumps({"status": "success", "data": result})
    farm.await_event("scaling is done")
    assert farm.user.client.get(machine)["cores"] == 4
    assert parse_qs(loads.asked[0].partition("?")[2]) == {"query": [query]}


def test_it_grows_as_far_as_its_budget_allows(serve, deploy, loads):
    farm = deploy(serve(), goals="app:budget 230 ;")
    loads.pages["/loads/jobs"] = 50
    assert "budget" in farm.await_event("scaling is held back")
    farm.await_event("scaling is done")
    farm.await_looks(4)
    assert len(farm.machines()) == 3


def test_it_grows_no_further_than_user_data_can_tell(serve, config, deploy, loads):
    """Without a public_url, a machine's setup must fit there with all its peers' addresses."""
    del config["public_url"]
    ballast = random.Random(0).randbytes(6000).hex()
    front = f""":front a app:Component ; app:alone true ; app:configuration
        [ a app:File ; app:path "/w" ; app:content "{ballast} {{{{worker[*].address}}}}" ] ."""
    worker = 'app:instances "1 + 300 * min(1, jobs - 10)" ; app:maxInstances 301 ;'
    farm = deploy(serve(), worker, more=front)
    loads.pages["/loads/jobs"] = 10000
    assert "may take 16384" in farm.await_event("scaling is held back")
    assert len(farm.machines()) == 2


def test_only_listed_sources_are_read_and_only_plain_replies(serve, deploy, loads):
    paths = {"unlisted": "/other", "moved": "/loads/moved", "huge": "/loads/huge"}
    loads.pages |= {"/other": 50, "/moved": 50, "/loads/moved": (302, "50")}
    loads.pages["/loads/huge"] = "50" + " " * 2**20
    more = "".join(
        f':{name} a app:LoadMetric ; app:expected 1 ; app:url "{loads.url}{path}" .'
        for name, path in paths.items()
    )
    farm = deploy(serve(), more=more)
    metrics = {row["metric"]: row for row in eventually(lambda: farm.report()["metrics"])}
    assert [row["value"] for row in metrics.values()] == [None] * 4
    assert "supervision.sources" in metrics["unlisted"]["problem"]
    assert "status 302" in metrics["moved"]["problem"]
    assert "over 1 MiB" in metrics["huge"]["problem"]
    assert not {"/other", "/moved"} & set(loads.asked)


def test_a_silent_source_holds_up_no_repair(serve, deploy, loads):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        gateway = serve(supervision=loads.settings(sources={"silent": url}, read_within=0.2))
        farm = deploy(gateway, source=f'app:url "{url}"')
        farm.await_event("cannot read jobs")
        farm.user.client.delete(farm.machines()["worker-1"]["location"])
        farm.await_event("repair is done")


def test_a_machine_is_read_once_its_network_is_listed(serve, config, ec2, deploy, loads):
    ec2.proxy.rewrite(".*", r"(<privateIpAddress>)[^<]+", r"\g<1>127.0.0.1")
    config["providers"] = {"aws": ec2.provider}
    loads.pages["/metrics"] = "# TYPE jobs gauge\njobs 7\n"
    source = f'app:readFrom :worker ; app:port {loads.server_port} ; app:path "/metrics"'
    gateway = serve()
    farm = deploy(gateway, source=f'{source} ; app:series "jobs"')
    assert "supervision.networks" in farm.await_event("cannot read jobs")
    assert not loads.asked
    gateway.reload(config | {"supervision": loads.settings(networks=["127.0.0.1"])})
    eventually(lambda: farm.report()["metrics"][0]["value"] == 7)


def test_a_repair_goes_elsewhere_or_waits_for_room(serve, config, deploy, loads):
    config["providers"] = {
        "box": SANDBOX | {"capacity": 1, "rates": {"machine": 0.1}},
        "dear": SANDBOX | {"capacity": 1, "rates": {"machine": 0.2}},
    }
    gateway = serve(supervision=loads.settings(repair_after=3600))
    farm, admin = deploy(gateway), gateway.client("admin")
    admin.delete(farm.machines()["worker-1"]["location"])
    blockers = {name: admin.create("compute", provider(name)) for name in config["providers"]}
    gateway.reload(config)
    assert "worker-1 is gone" in farm.await_event("repair: replace worker-1 at box")
    farm.await_event("repair: replace worker-1 at dear")
    farm.await_event("repair has failed", times=2)
    admin.delete(blockers["dear"])
    farm.await_event("repair is done")
    assert [row["provider"] for row in farm.machines().values()] == ["dear"]


def test_a_repair_needs_only_its_own_provider(serve, config, ec2, deploy):
    config["providers"]["aws"] = ec2.provider
    far = f":far a app:Component ; {at('aws')} app:alone true ."
    farm = deploy(serve(), at("box"), more=far)
    changes = ec2.proxy.changes()
    ec2.proxy.refuse("Describe.*", "AuthFailure", status=401)
    farm.await_event("far-1 is out of sight")
    farm.user.client.delete(farm.machines()["worker-1"]["location"])
    farm.await_event("repair is done")
    assert farm.machines()["worker-1"]["state"] == "active"
    assert ec2.proxy.changes() == changes


def test_other_credentials_cause_no_repair(serve, config, ec2, moto, deploy, tmp_path):
    mapping = shutil.copytree(CHECKOUT / "mappings/ec2", tmp_path / "ec2")
    settle_in(mapping, 0)
    aws = ec2.provider | {"mapping": str(mapping)}
    other = {"credentials": dict(moto.second_account().credentials)}
    gateway = serve(providers={"aws": aws})
    farm = deploy(gateway, VOLUME)
    changes = ec2.proxy.changes()
    gateway.reload(config | {"providers": {"aws": aws | other}})
    assert "shows nothing of the application" in farm.await_event("worker-1 is out of sight")
    farm.await_looks(4)
    assert ec2.proxy.changes() == changes


def test_scaling_keeps_the_machines_that_there_are_as_they_are(serve, config, deploy, loads):
    """Although the gateway has got a public_url since, and somebody has stopped one."""
    del config["public_url"]
    gateway = serve()
    farm = deploy(gateway)
    farm.user.client.act(farm.machines()["worker-1"]["location"], "stop")
    first = farm.machines()["worker-1"]
    gateway.reload(config | {"public_url": PUBLIC_URL})
    loads.pages["/loads/jobs"] = 20
    farm.await_event("scaling is done")
    assert len(farm.machines()) == 2
    assert farm.machines()["worker-1"] == first


def test_only_a_machine_that_is_seen_to_be_gone_is_replaced(serve, config, ec2, deploy):
    config["providers"] = {"aws": ec2.provider}
    farm = deploy(serve(), VOLUME)
    old, (volume,) = farm.machines()["worker-1"]["location"], farm.volumes()
    changes = ec2.proxy.changes()
    ec2.proxy.refuse("Describe.*", "AuthFailure", status=401)
    farm.await_event("worker-1 is out of sight")
    farm.await_looks(5)
    ec2.cloud.ec2.stop_instances(InstanceIds=[native(old)])
    ec2.proxy.heal()
    farm.await_event("worker-1 is stopped")
    farm.await_looks(3)
    assert ec2.proxy.changes() == changes

    terminate(ec2.cloud, old)
    farm.await_event("repair is done")
    assert ec2.cloud.holders(volume) == [native(farm.machines()["worker-1"]["location"])]


def test_a_failed_machine_hands_its_volume_to_its_replacement(serve, config, hetzner, deploy):
    config["providers"] = {"hetzner": hetzner.provider}
    farm = deploy(serve(), VOLUME.replace("size 1", "size 10"))
    (volume,) = farm.volumes()
    (failed,) = hetzner.cloud.all("servers")
    failed["status"] = "unknown"
    assert "worker-1 is failed" in farm.await_event("repair: replace worker-1")
    farm.await_event("repair is done")
    (replacement,) = hetzner.cloud.all("servers")
    assert replacement["id"] != failed["id"]
    assert hetzner.storage(volume)["machines"] == [replacement["id"]]


def test_it_is_supervised_while_clearing_up_is_held_up(serve, config, ec2, deploy, loads):
    config["providers"] = {"aws": ec2.provider}
    farm = deploy(serve(), 'app:instances "20 / jobs" ; app:maxInstances 2 ;')
    bars = ["on deleting"]
    ec2.proxy.refuse("TerminateInstances", "UnauthorizedOperation", status=403, when=lambda _: bars)
    loads.pages["/loads/jobs"] = 20
    eventually(lambda: farm.user.progress("farm")["progress"]["held_up"])
    terminate(ec2.cloud, farm.machines()["worker-1"]["location"])
    farm.await_event("repair is done")

    ec2.proxy.refuse("RunInstances", "InsufficientInstanceCapacity", status=500)
    terminate(ec2.cloud, farm.machines()["worker-1"]["location"])
    farm.await_event("repair has failed")
    bars.clear()
    eventually(lambda: "worker-2" not in farm.machines())  # an undo finishes what was left
    ec2.proxy.heal()
    farm.await_event("repair is done", times=2)


def test_a_cool_down_and_a_pending_repair_outlast_a_crash(
    dragoman, config, ec2, deploy, loads, tmp_path
):
    config["providers"] = {"aws": ec2.provider}
    config["supervision"] = loads.settings(cool_down=3600, repair_after=3600)
    clock = Clock(tmp_path)

    def start():
        command = [dragoman, "serve", "-c", write_configuration(tmp_path, config)]
        return Gateway(command, tmp_path, {"DRAGOMAN_CLOCK_FILE": str(clock.file)})

    with start() as gateway:
        farm = deploy(gateway)
        terminate(ec2.cloud, farm.machines()["worker-1"]["location"])
        farm.await_event("worker-1 is gone")
        waits = farm.report()["waits"]
        assert [(wait["next"], wait["not_before"][-9:]) for wait in waits] == [
            ("scaling", "01:00:00Z")
        ]
        gateway.crash()
    with start() as gateway:
        farm = Supervised(Deployer(dragoman, gateway), "farm")
        assert farm.report()["waits"] == waits
        gateway.crash()
    clock.set(60)
    with start() as gateway:
        Supervised(Deployer(dragoman, gateway), "farm").await_event("repair is done")


def test_one_of_two_gateways_supervises_until_it_dies(dragoman, join, config, ec2, deploy, loads):
    config["providers"] = {"aws": ec2.provider}
    first = join(lease=5)
    deploy(first).await_looks(1)
    second = join(
        lease=5, supervision=loads.settings(sources={"loads": f"{loads.url}/loads?second"})
    )
    farm = Supervised(Deployer(dragoman, second), "farm")
    farm.await_looks(5)
    assert set(loads.asked) == {"/loads/jobs"}
    first.stop()
    loads.pages["/loads/jobs"] = 20
    farm.await_event("scaling is done")
    assert len(ec2.cloud.machines()) == 2
