"""A seeded sample of the sweep, and proof that its checks can fail. See docs/faults.md."""

import os
import random

import pytest

from faults.dialects import DIALECTS
from faults.injections import FAULTS
from faults.rig import CHANGES, Layout, Rig
from faults.trial import Breach, Case, live, survey

SEED = os.environ.get("DRAGOMAN_SEED", "1")
BRIEF_LIFE = ["create", "delete"]


@pytest.fixture
def open_rig(dragoman, adapter, postgres, request, tmp_path):
    dialect = DIALECTS[request.node.get_closest_marker("cloud").args[0]]
    return lambda layout: Rig(dragoman, adapter, dialect, tmp_path, layout, postgres)


def sample(steps, faults):
    """One case for each change, each with another fault."""
    chance = random.Random(f"{SEED} {steps}")
    changes = list(dict.fromkeys(step.change for step in steps))
    chosen = [chance.choice([step for step in steps if step.change == name]) for name in changes]
    return list(map(Case, chosen, chance.sample(faults, min(len(faults), len(chosen)))))


def on(cloud, layout, changes):
    return pytest.param(
        layout, changes, marks=pytest.mark.cloud(cloud), id=f"{cloud}-{layout.name}"
    )


@pytest.mark.parametrize(
    ("layout", "changes"),
    [
        on("opennebula", Layout.PATIENT, CHANGES),
        on("opennebula", Layout.HASTY, BRIEF_LIFE),
        on("opennebula", Layout.PAIR, BRIEF_LIFE),
        on("ec2", Layout.PATIENT, ["create", "resize", "delete"]),
        on("openstack", Layout.PATIENT, BRIEF_LIFE),
    ],
)
def test_a_sample_of_cases(open_rig, layout, changes):
    with open_rig(layout) as rig:
        steps, censuses = survey(rig.start(), changes)
        live(rig, sample(steps, list(FAULTS[layout])), censuses, print)


@pytest.mark.cloud("opennebula")
def test_a_mapping_that_sends_the_wrong_stamp_is_caught(open_rig, tmp_path):
    with open_rig(Layout.PATIENT) as rig:
        actions = tmp_path / "mapping/actions.ttl"
        actions.write_text(actions.read_text().replace("?stamp, persistent", "'0', persistent"))
        [instantiation, *_], censuses = survey(rig.start(), BRIEF_LIFE)
        with pytest.raises(Breach, match="the number of machines: 2, not 1"):
            live(rig, [Case(instantiation, "lost-reply")], censuses)
