"""Reservations, on a clock that the tests move."""

import collections
import http.server
import json
import threading

import pytest

from clouds.occi.fixtures import PeerProxy
from support.gateway import configuration
from support.occi import attributes, category, mixin, native, provider, refused, user_data
from support.people import api, command
from support.spending import at, behind, box
from support.waiting import eventually

pytest_plugins = ["support.clock"]

LOW, MEDIUM, HIGH = 1, 2, 3
ANY_PRIORITY = {"users": {"*": {"priority": 9}}}


def lines_of(*lines, cores=1, minutes=None, **terms):
    terms |= {"duration": 60 * minutes} if minutes else {}
    values = {f"dragoman.reservation.{name}": value for name, value in terms.items()}
    return [
        category("compute"),
        mixin("reservation", "urn:dragoman:compute#"),
        *lines,
        *attributes("compute", values | {"cores": cores, "memory": 1}),
    ]


def reserve(client, *lines, headers=None, **terms):
    reply = client.request("POST", "/compute/", *lines_of(*lines, **terms), headers=headers)
    assert reply.status == 202
    return reply.headers["Location"].removeprefix(f"{client.url}/dragoman/reservations/")


def show(client, id_):
    return api(client, "GET", f"reservations/{id_}")


def reaches(client, id_, state):
    return eventually(lambda: (shown := show(client, id_))["state"] == state and shown)


def await_tally(client, **wanted):
    """Counts are named STATE_PROVIDER."""

    def tally():
        listed = api(client, "GET", "reservations")["reservations"]
        return collections.Counter(f"{each['state']}_{each['provider']}" for each in listed)

    eventually(lambda: tally() == wanted or print(tally()))


def shop(**settings):
    return box(rates={"machine": 0.17}, burst=True, **settings)


def test_twenty_five_fill_the_private_cloud_and_burst(open_gateway):
    providers = {"shop": shop(cap={"machines": 20}), "lab": box(cap={"machines": 14})}
    alice = open_gateway(providers).client("alice")
    for _ in range(25):
        reserve(alice, minutes=60)
    await_tally(alice, active_lab=14, active_shop=11)
    assert len(alice.list("compute")) == 25


def test_on_ec2_alone_five_wait_and_start_as_others_end(open_gateway, clock, database, ec2):
    settings = {"cap": {"machines": 20}, "rates": {"machine": 0.17}, "rate_limits": False}
    gateways = [open_gateway({"aws": ec2.provider | settings}, state=database) for _ in range(2)]
    clients = [each.client("alice") for each in gateways]
    alice = clients[0]
    ids = [reserve(clients[n % 2], minutes=30 if n < 3 else 60) for n in range(25)]
    await_tally(alice, active_aws=20, waiting_aws=5)
    assert [show(alice, each)["start"] for each in ids[20:]] == [at(30)] * 3 + [at(60)] * 2
    clock.set(30)
    await_tally(alice, active_aws=20, waiting_aws=2)
    alice.delete(show(alice, ids[5])["machine"])
    await_tally(alice, active_aws=20, waiting_aws=1)
    changes = collections.Counter(ec2.proxy.changes())
    assert (changes["RunInstances"], changes["TerminateInstances"]) == (24, 4)


def test_nothing_spills_once_burst_is_taken_away(open_gateway, clock):
    lab = box(cap={"machines": 1})
    gateway = open_gateway({"lab": lab, "shop": shop(billed=True)})
    alice = gateway.client("alice")
    terms = {"start": at(10), "minutes": 10}
    _, patient, hurried = (reserve(alice, **terms, **due) for due in ({}, {}, {"deadline": at(20)}))
    pinned = reserve(alice, provider("shop"), **terms)
    await_tally(alice, waiting_lab=1, waiting_shop=3)
    without = configuration(lab=lab, shop=shop(billed=True) | {"burst": False})
    assert gateway.reload(without).startswith("reloaded")
    clock.set(10)
    await_tally(alice, active_lab=1, active_shop=1, waiting_lab=1, waiting_None=1)
    clock.set(20)
    assert "shop no longer has burst" in reaches(alice, hurried, "failed")["reason"]
    assert reaches(alice, patient, "active")["provider"] == "lab"
    reaches(alice, pinned, "ended")


@pytest.mark.parametrize("with_ninth", [False, True], ids=["eight", "nine"])
def test_seras_eight_tasks_meet_their_deadlines_and_a_ninth_displaces_one(
    open_gateway, clock, with_ninth
):
    pools = {name: box(cap={"cores": n, "fractions": True}) for name, n in [("rm1", 4), ("rm2", 1)]}
    alice = open_gateway(pools, quotas=ANY_PRIORITY).client("alice")

    def submit(cpu, priority, due=None):
        deadline = {"deadline": at(due)} if due else {}
        return reserve(
            alice, cores=-(-cpu // 100), cpu=cpu, minutes=20, priority=priority, **deadline
        )

    def slots():
        return [(shown["provider"], shown["start"]) for shown in (show(alice, n) for n in tasks)]

    tasks = [submit(cpu, MEDIUM) for cpu in (120, 120, 120, 100)]
    await_tally(alice, active_rm1=3, active_rm2=1)
    later = [(100, LOW, 60), (400, LOW, 40), (100, MEDIUM, 40), (300, HIGH, 60)]
    tasks += [submit(*task) for task in later]
    # The sandbox rounds task 8 up to four cores, so task 5 cannot share its pool.
    planned = [("rm2", at(40)), ("rm1", at(20)), ("rm2", at(20)), ("rm1", at(40))]
    assert slots()[4:] == planned
    if with_ninth:
        tasks.append(submit(400, HIGH, 40))
        assert slots()[4:] == [planned[0], (None, None), *planned[2:], ("rm1", at(20))]
        with refused(503, "by its deadline"):
            submit(400, HIGH, 40)
    clock.set(20)
    await_tally(alice, active_rm1=1, active_rm2=1, waiting_rm1=1, waiting_rm2=1)
    clock.set(40)
    await_tally(alice, active_rm1=1, active_rm2=1)
    clock.set(60)
    await_tally(alice)
    outcomes = [show(alice, each)["state"] for each in tasks]
    assert outcomes == ["ended"] * 5 + ["displaced"] * with_ninth + ["ended"] * 3
    for task, (_, _, due) in zip(tasks[4:8], later, strict=True):
        assert show(alice, task)["state"] == "displaced" or show(alice, task)["end"] <= at(due)
    assert alice.list("compute") == []


def test_a_service_preempts_the_least_valued_batch_machines_and_nothing_else(open_gateway):
    gateway = open_gateway({"lab": box(cap={"machines": 5})}, quotas=ANY_PRIORITY)
    alice, bob = gateway.client("alice"), gateway.client("bob")
    plain = bob.create("compute")
    batch = {value: reserve(bob, priority=value, preemptible="true") for value in (2, 1, 3)}
    unmarked = reserve(bob, priority=0)
    await_tally(bob, active_lab=4)
    dry = alice.request("POST", "/compute/?dry-run", *lines_of(priority=5))
    assert "Preempted: 1" in dry.text
    for value in (1, 2):
        assert show(bob, batch[value])["state"] == "active"
        reaches(alice, reserve(alice, priority=5), "active")
        assert "higher priority" in reaches(bob, batch[value], "preempted")["reason"]
    assert show(alice, reserve(alice, priority=3))["start"] is None
    kept = [plain, show(bob, batch[3])["machine"], show(bob, unmarked)["machine"]]
    assert sorted(bob.list("compute")) == sorted(kept)
    with refused(403, "priority of at most 9"):
        reserve(alice, priority=10)


@pytest.mark.parametrize("obstacle", ["quota", "group", "timeout", "disabled", "lowered"])
def test_no_machine_is_taken_for_one_that_cannot_start(open_gateway, clock, obstacle):
    providers = {"lab": box(cap={"machines": 2})}

    def quotas(machines):
        return {"users": {"alice": {"priority": 9, "machines": machines}}}

    gateway = open_gateway(providers, quotas=quotas(1))
    alice, bob, admin = map(gateway.client, ["alice", "bob", "admin"])
    batch = [reserve(bob, preemptible="true") for _ in range(2)]
    await_tally(bob, active_lab=2)
    terms = {"priority": 5, "start": at(10), "minutes": 60}
    terms |= {"group": "pair", "group_size": 2} if obstacle == "group" else {}
    terms |= {"timeout": 60} if obstacle in ("group", "timeout") else {}
    for _ in range(2 if obstacle in ("quota", "group") else 1):
        reserve(alice, **terms)
    if obstacle == "disabled":
        api(admin, "POST", "users/alice/disable")
    if obstacle == "lowered":
        gateway.reload(configuration(**providers) | {"quotas": quotas(0)})
    clock.set(12 if obstacle in ("group", "timeout") else 10)
    waiting = {"quota": {"waiting_lab": 1}, "lowered": {"waiting_None": 1}}.get(obstacle, {})
    await_tally(admin, active_lab=2, **waiting)
    kept = [show(bob, each) for each in batch if show(bob, each)["state"] == "active"]
    assert [each["end"] for each in kept] == [None] * (1 if obstacle == "quota" else 2)


def test_a_service_outwaits_the_release_of_what_was_taken_for_it(open_gateway, clock):
    gateway = open_gateway({"lab": box(cap={"machines": 1})}, quotas=ANY_PRIORITY)
    alice, admin = gateway.client("alice"), gateway.client("admin")
    batch = reaches(alice, reserve(alice, preemptible="true"), "active")["id"]
    api(admin, "POST", "providers/lab/freeze")
    service = reserve(alice, priority=5, timeout=60)
    reaches(alice, batch, "releasing")
    clock.set(2)
    eventually(lambda: show(alice, service)["start"] == at(2))
    api(admin, "POST", "providers/lab/thaw")
    clock.set(3)
    reaches(alice, service, "active")


def test_a_repeated_launch_that_is_refused_still_finds_the_firsts_machine(open_gateway, clock):
    seller = open_gateway({"box": box()})
    with PeerProxy(seller.url) as proxy:
        providers = {"lab": behind(proxy.url)}
        gateway = open_gateway(providers)
        gate = proxy.gate("create compute")
        id_ = reserve(gateway.client("alice"), minutes=5)
        gate.await_call()
        gateway.crash()
        gate.open()
        clock.set(1)
        gateway = open_gateway(providers, gateway.folder, policies=[{"region-only": ["mars"]}])
        alice = gateway.client("alice")
        eventually(lambda: api(alice, "GET", "operations")["operations"][0]["status"] == "done")
        clock.set(2)
        assert [reaches(alice, id_, "active")["machine"]] == alice.list("compute")
        clock.set(5)
        reaches(alice, id_, "ended")
        assert seller.client("admin").list("compute") == []


def test_a_late_refusal_takes_the_next_provider(open_gateway):
    with PeerProxy(open_gateway({"box": box(capacity=0)}).url) as proxy:
        gate = proxy.gate("create compute")
        gateway = open_gateway({"lab": behind(proxy.url), "shop": shop()}, reply_within=0)
        alice = gateway.client("alice")
        id_ = reserve(alice, *user_data("x" * 30), minutes=5)
        eventually(lambda: show(alice, id_)["machine"])
        gate.open()
        shown = reaches(alice, id_, "active")
        assert (shown["provider"], [shown["machine"]]) == ("shop", alice.list("compute"))


def test_a_booked_slot_is_kept_from_plain_creates_and_across_a_crash(open_gateway, clock):
    providers = {"lab": box(cap={"machines": 1})}
    gateway = open_gateway(providers)
    alice = gateway.client("alice")
    key = {"Idempotency-Key": "once"}
    id_ = reserve(alice, *user_data("x" * 30), start=at(10), minutes=5, headers=key)
    assert reserve(alice, *user_data("x" * 30), start=at(10), minutes=5, headers=key) == id_
    with refused(503, "cap of 1 machines"):
        alice.create("compute")
    gateway.crash()
    clock.set(12)
    gateway = open_gateway(providers, gateway.folder)
    alice = gateway.client("alice")
    shown = reaches(alice, id_, "active")
    assert (shown["start"], shown["end"]) == (at(12), at(17))
    vm = shown["machine"]
    alice.put(vm, "compute", title="renamed")
    assert alice.get(vm)["dragoman.reservation.id"] == id_
    with refused(409, "size that was reserved"):
        alice.update(vm, cores=2)
    with refused(403, "immutable"):
        alice.update(vm, **{"dragoman.reservation.id": "other"})
    with refused(400, "dragoman.reservation.duration"):
        alice.update(vm, **{"dragoman.reservation.duration": 5})
    with refused(404):
        api(gateway.client("bob"), "DELETE", f"reservations/{id_}")
    assert command(gateway, "reservations", "cancel", id_, caller="alice").returncode == 0
    reaches(alice, id_, "cancelled")
    assert alice.list("compute") == []
    assert id_ in command(gateway, "reservations", "--all").stdout
    gateway.stop()
    stored = b"".join(each.read_bytes() for each in (gateway.folder / "state").iterdir())
    assert b"eHh4eHh4" not in stored


def test_a_launch_that_a_crash_cuts_off_makes_one_machine(open_gateway, clock, ec2):
    providers = {"aws": ec2.provider}
    gateway = open_gateway(providers)
    gate = ec2.proxy.gate("RunInstances")
    id_ = reserve(gateway.client("alice"), minutes=5)
    gate.await_call()
    gateway.crash()
    gate.open()
    clock.set(1)
    alice = open_gateway(providers, gateway.folder).client("alice")
    machine = reaches(alice, id_, "active")["machine"]
    assert alice.list("compute") == [machine]
    ec2.cloud.ec2.terminate_instances(InstanceIds=[native(machine)])
    clock.set(5)
    reaches(alice, id_, "ended")


@pytest.fixture
def hook():
    """A server that refuses its first request, and keeps the others' bodies."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.bodies.append(body)
            self.send_response(204 if len(server.bodies) > 1 else 500)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield server
        server.shutdown()


def test_an_end_is_announced_and_can_be_put_off_within_room_and_budget(open_gateway, clock, hook):
    url = f"http://127.0.0.1:{hook.server_port}/"
    gateway = open_gateway(
        {"shop": box(rates={"machine": 1}, cap={"machines": 1})},
        reservations={"webhooks": {"ops": url}},
        quotas={"users": {"alice": {"budget": {"USD": 3}}}},
    )
    alice, bob = gateway.client("alice"), gateway.client("bob")
    with refused(400, "no webhook"):
        reserve(alice, minutes=60, webhook=url)
    id_ = reserve(alice, minutes=60, webhook="ops")
    vm = reaches(alice, id_, "active")["machine"]
    following = reserve(bob, minutes=60, deadline=at(150))
    clock.set(55)
    notice = eventually(lambda: hook.bodies[1:])[0]
    assert (notice["event"], notice["reservation"]["machine"]) == ("ending", vm)
    with refused(403, "budget"):
        api(alice, "POST", f"reservations/{id_}/extend", seconds=3 * 3600)
    with refused(409, "booked after its end"):
        api(alice, "POST", f"reservations/{id_}/extend", seconds=3600)
    assert at(90) in command(gateway, "reservations", "extend", id_, "1800", caller="alice").stdout
    assert show(bob, following)["start"] == at(90)
    clock.set(90)
    reaches(bob, following, "active")
    eventually(lambda: hook.bodies[2:])
    assert [each["reservation"]["end"] for each in hook.bodies] == [at(60), at(60), at(90)]


def test_a_group_is_all_or_nothing_across_providers(open_gateway, clock):
    providers = {"a": box(cap={"machines": 1}), "b": box(cap={"machines": 1}), "c": box(capacity=0)}
    alice = open_gateway(providers).client("alice")

    def group(*places, **terms):
        terms = {"group": "mpi", "group_size": len(places), "minutes": 10} | terms
        return [reserve(alice, provider(place), **terms) for place in places]

    doomed = group("a", "c")
    assert "was not started" in reaches(alice, doomed[0], "failed")["reason"]
    reaches(alice, doomed[1], "failed")
    assert alice.list("compute") == []
    reaches(alice, reserve(alice, provider("b"), minutes=10), "active")
    impatient = group("a", "b", timeout=60)
    patient = group("a", "b", timeout=900)
    incomplete = group("a", group_size=2)
    assert [show(alice, each)["start"] for each in patient] == [at(10)] * 2
    clock.set(10)
    for each in impatient + incomplete:
        assert "in time" in reaches(alice, each, "failed")["reason"]
    await_tally(alice, active_a=1, active_b=1)


def test_a_provider_without_room_is_passed_over_and_a_disabled_user_gets_nothing(
    open_gateway, clock
):
    gateway = open_gateway({"full": box(capacity=0), "shop": shop()})
    alice, admin = gateway.client("alice"), gateway.client("admin")
    assert reaches(alice, reserve(alice, minutes=5), "active")["provider"] == "shop"
    later = reserve(alice, start=at(10), minutes=5)
    api(admin, "POST", "users/alice/disable")
    clock.set(10)
    assert "may no longer" in reaches(admin, later, "failed")["reason"]
    await_tally(admin)
    assert admin.list("compute") == []


def test_the_cheapest_idle_machine_of_ones_own_is_reused_and_the_rest_released(open_gateway, clock):
    gateway = open_gateway({"shop": box(rates={"core": 1}, cap={"machines": 4})})
    alice, bob = gateway.client("alice"), gateway.client("bob")

    def job(client, *lines, cores=1):
        id_ = reserve(client, *lines, cores=cores, minutes=5, reuse="true")
        return id_, reaches(client, id_, "active")["machine"]

    large, middling, small = (job(alice, cores=cores)[1] for cores in (4, 2, 1))
    clock.set(5)
    await_tally(alice, idle_shop=3)
    heir, machine = job(alice, cores=2)
    assert machine == middling
    assert alice.get(machine)["dragoman.reservation.id"] == heir
    assert job(bob)[1] not in (large, small)
    assert job(alice, *user_data("other"))[1] not in (large, small)
    await_tally(alice, active_shop=2, idle_shop=1)
    clock.set(20)
    await_tally(gateway.client("admin"))
    assert gateway.client("admin").list("compute") == []


def test_a_disabled_user_gets_no_machine_from_the_pool(open_gateway, clock):
    gateway = open_gateway({"shop": shop()})
    alice, admin = gateway.client("alice"), gateway.client("admin")
    first = reaches(alice, reserve(alice, minutes=5, reuse="true"), "active")["id"]
    heir = reserve(alice, start=at(6), minutes=5, reuse="true")
    clock.set(5)
    reaches(alice, first, "idle")
    api(admin, "POST", "users/alice/disable")
    clock.set(6)
    assert "may no longer" in reaches(admin, heir, "failed")["reason"]
    assert show(admin, first)["state"] == "idle"


@pytest.mark.cloud("openstack")
def test_a_discovered_cap_binds_and_is_waited_for(open_gateway, clock, adapter, cloud, proxy):
    limits, create = "GET nova/limits", "POST nova/servers"
    quota = {"instances": 1, "cores": -1, "ram": 2048}
    cloud.admin.nova.put(f"/os-quota-sets/{cloud.project_id}", {"quota_set": quota})
    gateway = open_gateway({"stack": adapter.provider})
    alice = gateway.client("alice")
    alice.list("compute")
    assert proxy.calls_to(limits) == []

    capped = configuration(stack=adapter.provider | {"cap": "discovered"})
    assert gateway.reload(capped).startswith("reloaded")
    first, second = (reserve(alice, start=at(10), minutes=10) for _ in range(2))
    assert [show(alice, each)["start"] for each in (first, second)] == [at(10), at(20)]
    with refused(503, "cap of 1 machines"):
        alice.create("compute")
    with refused(503, "cap of 2 GiB"):
        reserve(alice, cores=2, minutes=5)

    gate = proxy.gate(limits)
    gateway.reload()
    gate.await_call()
    clock.set(10)
    await_tally(alice, waiting_stack=2)
    assert proxy.calls_to(create) == []
    gate.open()
    assert reaches(alice, first, "active")["start"] == at(10)
    assert show(alice, second)["start"] == at(20)


def test_bad_terms_are_named(open_gateway):
    quotas = {"users": {"alice": {"reservations": 1}}}
    alice = open_gateway({"lab": box(cap={"cores": 2})}, quotas=quotas).client("alice")
    for status, cause, terms in [
        (400, "with its zone", {"start": "2031-01-01T10:00:00"}),
        (400, "with its zone", {"start": "2031-02-30T10:00:00Z"}),
        (400, "needs dragoman.reservation.duration", {"deadline": at(5)}),
        (400, "less time than its duration", {"deadline": at(5), "minutes": 6}),
        (400, "true or false", {"preemptible": "yes"}),
        (400, "go together", {"group": "mpi"}),
        (403, "priority of at most 0", {"priority": 1}),
        (503, "cap of 2 cores", {"cores": 4, "minutes": 5}),
    ]:
        with refused(status, cause):
            reserve(alice, **terms)
    assert show(alice, reserve(alice, start="2031-01-01T02:30:00.5+02:00"))["start"] == at(30)
    with refused(403, "1 open reservations"):
        reserve(alice, minutes=5)


@pytest.mark.cloud("opennebula")
def test_another_account_does_not_pass_for_a_release(open_gateway, clock, config, cloud):
    gateway = open_gateway(config["providers"])
    alice, admin = gateway.client("alice"), gateway.client("admin")
    left, released = reserve(alice, minutes=5), reserve(alice, minutes=5)
    for each in (left, released):
        reaches(alice, each, "active")
    bob = {"credentials": {"username": "bob", "password": cloud.controls.users["bob"].password}}
    gateway.reload(config | {"providers": {"one": config["providers"]["one"] | bob}})
    for each in (left, released):
        api(alice, "DELETE", f"reservations/{each}")
        assert "or account" in eventually(lambda each=each: show(alice, each)["held_up"])
    with refused(409, "has ended"):
        api(alice, "DELETE", f"reservations/{left}")
    api(admin, "DELETE", f"reservations/{left}")
    machine = reaches(alice, left, "cancelled")["machine"]
    gateway.reload(config)
    clock.set(1)
    assert reaches(alice, released, "cancelled")["held_up"] is None
    assert admin.list("compute") == [machine]
