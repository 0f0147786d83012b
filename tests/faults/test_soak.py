"""A tiny soak. See docs/faults.md."""

import os

from faults.soak import Soak

SEED = os.environ.get("DRAGOMAN_SEED", "1")


def test_a_tiny_soak(dragoman, postgres, tmp_path):
    with Soak(dragoman, postgres, tmp_path, SEED, share=0.1) as soak:
        soak.start().run(operations=60, kills=2, tenant_count=12)
    assert soak.outcomes.total() == 60
    assert soak.kills == 2
    assert soak.weather.tally
