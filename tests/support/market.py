"""Sandbox clouds with prices, made-up catalogs, and the gateway's ranking of their offers."""

import csv
import json
import shutil
from urllib.parse import urlencode

from support.places import CHECKOUT
from support.shared_gateway import SANDBOX

SKYPILOT_COLUMNS = ["InstanceType", "AcceleratorName", "AcceleratorCount", "vCPUs", "MemoryGiB"]
SKYPILOT_COLUMNS += ["GpuInfo", "Price", "SpotPrice", "Region", "AvailabilityZone"]


def box(**settings):
    return SANDBOX | settings


def ranking(client, **wanted):
    return json.loads(client.request("GET", f"/dragoman/offers?{urlencode(wanted)}").text)


def order(client, **wanted):
    """Each provider's best offer, best first, as `PROVIDER SIZE`."""
    ranked = ranking(client, limit=1, **wanted)["ranked"]
    return [f"{offer['provider']} {offer['size']}" for offer in ranked]


def reasons(client, **wanted):
    """Each provider's last rejection."""
    return {offer["provider"]: offer["reason"] for offer in ranking(client, **wanted)["rejected"]}


def write_prices(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, SKYPILOT_COLUMNS)
        writer.writeheader()
        writer.writerows(rows)
    return str(path)


def mapping_with_sizes(folder, sizes):
    """The sandbox's mapping, whose catalog offers these instead. None of them can be made."""
    shutil.copytree(CHECKOUT / "mappings/sandbox", folder)
    rules = folder / "catalog.rules"
    lines = [line for line in rules.read_text().splitlines() if not line.startswith("[offers:")]
    lines.append("[own: (?p box:cores ?cores) -> (?p al:withdrawn true)]")
    for name, size in sizes.items():
        facts = [f"('{name}' al:{key} {value!r})" for key, value in size.items()]
        lines.append(f"-> ('{name}' rdf:type occi:ResourceTemplate), {', '.join(facts)} .")
    rules.write_text("\n".join(lines))
    return str(folder)
