"""Where tests find files."""

import os
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("DRAGOMAN_SHARED", CHECKOUT.parent / "shared"))
