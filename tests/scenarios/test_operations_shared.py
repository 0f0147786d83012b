"""What one gateway is told, or asked again, reaches the operations of another."""

from support.occi import IP_NETWORK, refused
from support.operations import HEADER, Operations, meanwhile, with_key
from support.waiting import eventually

pytest_plugins = ["support.postgres"]


def test_keys_orders_and_freezes_cross_gateways(join, cloud, proxy):
    here, there = join(), join()
    operations = Operations(there.client("admin"))
    one, other = [with_key(gateway.client("alice"), "one") for gateway in (here, there)]
    with meanwhile(one.create, "compute") as first, meanwhile(other.create, "compute") as second:
        assert first.result() == second.result()
    assert proxy.changes() == ["RunInstances"]
    with refused(422):
        other.create("storage", size=1)

    before = cloud.inventory()
    alice = here.client("alice")
    gate = proxy.gate("CreateVpc")
    with meanwhile(alice.create, "network", IP_NETWORK, address="10.1.0.0/24") as create:
        gate.await_call()
        cancelled = operations.await_status("running")
        operations.tell(cancelled, "cancel")
        eventually(lambda: "failure" in operations.show(cancelled))
        gate.open()
        with refused(409, "cancelled"):
            create.result()
    assert cloud.inventory() == before

    operations.call("POST", "providers/aws/freeze")
    with refused(503, "frozen"):
        alice.delete(first.result())
    operations.call("POST", "providers/aws/thaw")
    alice.delete(first.result())


def test_a_delete_supersedes_a_change_on_another_gateway(join, cloud, proxy):
    vm = cloud.launch()
    here, there = [join(reply_within=0).client("admin") for _ in range(2)]
    proxy.rewrite("DescribeInstances", "<name>stopped</name>", "<name>stopping</name>")
    stop = here.act(vm, "stop").headers[HEADER]
    there.delete(vm)
    eventually(lambda: "deleted meanwhile" in Operations(there).show(stop).get("failure", ""))
    proxy.heal()
    assert Operations(there).settle() == ["done", "failed"]
    assert cloud.machines() == []
