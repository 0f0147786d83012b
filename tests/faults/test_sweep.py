"""A seeded sample of the sweep, and proof that its checks can fail. See docs/faults.md."""

import os
import random

import pytest

from faults.dialects import DIALECTS
from faults.injections import FAULTS
from faults.rig import CHANGES, Rig
from faults.trial import Breach, Case, live, survey

SEED = os.environ.get("DRAGOMAN_SEED", "1")


@pytest.fixture
def open_rig(dragoman, adapter, request, tmp_path):
    dialect = DIALECTS[request.node.get_closest_marker("cloud").args[0]]
    return lambda postgres=None: Rig(dragoman, adapter, dialect, tmp_path, postgres)


def sample(steps, faults):
    """One case for each change, each with another fault."""
    chance = random.Random(f"{SEED} {steps}")
    changes = list(dict.fromkeys(step.change for step in steps))
    chosen = [chance.choice([step for step in steps if step.change == name]) for name in changes]
    return list(map(Case, chosen, chance.sample(faults, min(len(faults), len(chosen)))))


def faults_for(two_gateways):
    return [name for name, fault in FAULTS.items() if fault.needs_two_gateways == two_gateways]


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param(CHANGES, marks=pytest.mark.cloud("opennebula"), id="opennebula"),
        pytest.param(CHANGES, marks=pytest.mark.cloud("ec2"), id="ec2"),
        pytest.param(["create", "delete"], marks=pytest.mark.cloud("openstack"), id="openstack"),
    ],
)
def test_a_sample_of_cases(open_rig, changes):
    with open_rig() as rig:
        steps, censuses = survey(rig.start(), changes)
        live(rig, sample(steps, faults_for(two_gateways=False)), censuses, print)


@pytest.mark.cloud("opennebula")
def test_a_sample_of_frozen_gateways(open_rig, postgres):
    with open_rig(postgres) as rig:
        steps, censuses = survey(rig.start(), ["create", "delete"])
        live(rig, sample(steps, faults_for(two_gateways=True)), censuses, print)


@pytest.mark.cloud("opennebula")
def test_a_mapping_that_sends_the_wrong_stamp_is_caught(open_rig, tmp_path):
    with open_rig() as rig:
        actions = tmp_path / "mapping/actions.ttl"
        actions.write_text(actions.read_text().replace("?stamp, persistent", "'0', persistent"))
        [instantiation, *_], censuses = survey(rig.start(), ["create", "delete"])
        with pytest.raises(Breach, match="the number of machines: 2, not 1"):
            live(rig, [Case(instantiation, "lost-reply")], censuses)
