"""The default policy over 50,000 offers, in Dragoman and in Jena.

There are 50 providers with 1,000 sizes each. Both engines get the same varied requests, and must
choose the same offers.
"""

import random
import subprocess
import tempfile
from pathlib import Path

from oracle.jena import Jena, literal, write_case
from support.gateway import configuration, write_configuration
from support.market import box, mapping_with_sizes, write_prices

HERE = Path(__file__).parent
PROVIDERS, SIZES, REQUESTS, JENA_REQUESTS, ROUNDS = 50, 1000, 200, 20, 5
AL = "urn:dragoman:allocation#"
WANTED = ("cores", "memory", "gpus", "maxPrice")

ONCE = f"""@prefix al: <{AL}>.
[(?o al:offeredBy ?p) (?p al:billed 0) -> (?o al:rank 0)]
[(?o al:offeredBy ?p) (?p al:billed 1) (?p al:burst 1) -> (?o al:rank 1)]
"""
MATCH = f"""@prefix al: <{AL}>.
[(?o al:fits al:request) <-
    (al:request al:wants_cores ?c) (al:request al:wants_memory ?m) (al:request al:wants_gpus ?g)
    (al:request al:wants_maxPrice ?most)
    (?o al:cores ?cores) ge(?cores ?c) (?o al:memory ?memory) ge(?memory ?m)
    (?o al:gpus ?gpus) ge(?gpus ?g) (?o al:price ?price) le(?price ?most) (?o al:rank ?rank)]
"""


def random_size(dice):
    cores = dice.choice([1, 2, 4, 8, 16, 32, 48, 64, 96, 128])
    gpus = dice.choice([1, 2, 4, 8]) if dice.random() < 0.1 else 0
    return {"cores": cores, "memory": cores * dice.choice([1, 2, 4, 8]), "gpus": gpus}


def random_price(dice, size):
    cost = 0.02 * size["cores"] + 0.004 * size["memory"] + 0.9 * size["gpus"]
    return round(cost * dice.uniform(0.7, 1.5), 5)


def random_request(dice):
    """0 leaves a value out. Some are too large or too cheap for any offer."""
    cores, memory = dice.choice([1, 2, 3, 8, 20, 64, 128]), dice.choice([1, 4, 30, 200, 900, 2000])
    return cores, memory, dice.choice([0, 0, 0, 1, 8]), dice.choice([0, 0, 0.5, 5])


def write_market(dice, folder):
    """Dragoman's configuration, and the same offers as triples."""
    sizes = {f"s{number:04}": random_size(dice) for number in range(SIZES)}
    mapping = mapping_with_sizes(folder / "sandbox", sizes)
    providers, rows, triples = {}, [], []
    for number in range(PROVIDERS):
        name, terms = f"p{number:02}", {"billed": number >= 5, "burst": number >= 5}
        providers[name] = box(mapping=mapping, region=name, prices="prices.csv", **terms)
        triples += [(f"<urn:{name}>", f"<{AL}{k}>", literal(int(v))) for k, v in terms.items()]
        for size, facts in sizes.items():
            price, offer = random_price(dice, facts), f"<urn:{name}:{size}>"
            rows.append({"InstanceType": size, "Region": name, "Price": price})
            known = facts | {"price": price, "order": len(rows)}
            triples += [(offer, f"<{AL}{key}>", literal(value)) for key, value in known.items()]
            triples.append((offer, f"<{AL}offeredBy>", f"<urn:{name}>"))
    write_prices(folder / "prices.csv", rows)
    return write_configuration(folder, configuration(**providers)), triples


def output_of(*command):
    """The winners, and the times on the last line."""
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    *winners, times = result.stdout.splitlines()
    return winners, [float(each) for each in times.split()]


def in_dragoman(decider, config, requests):
    path = config.with_name("requests")
    path.write_text("".join(" ".join(map(str, request)) + "\n" for request in requests))
    return output_of(decider, config, path, str(ROUNDS))


def in_jena(folder, triples, requests):
    case = write_case(folder / "offers", ONCE, triples)
    case.with_suffix(".match").write_text(MATCH)
    paths = []
    for *amounts, ceiling in requests:
        values = zip(WANTED, [*amounts, ceiling or 1e9], strict=True)
        facts = [(f"<{AL}request>", f"<{AL}wants_{key}>", literal(value)) for key, value in values]
        paths.append(write_case(folder / f"request{len(paths)}", "", facts).with_suffix(".nt"))
    return output_of("java", "-cp", Jena(folder).class_path, HERE / "Decider.java", case, *paths)


def measure(decider):
    """CPU microseconds, Dragoman's and then Jena's: of a decision, and of building the index.

    Jena gets only the first requests, for it is slow.
    """
    dice = random.Random(7)
    with tempfile.TemporaryDirectory() as name:
        config, triples = write_market(dice, Path(name))
        requests = [random_request(dice) for _ in range(REQUESTS)]
        winners, (opening, indexing, ours) = in_dragoman(decider, config, requests)
        expected, (their_indexing, theirs) = in_jena(Path(name), triples, requests[:JENA_REQUESTS])
    assert winners[:JENA_REQUESTS] == expected
    assert len(set(expected)) > JENA_REQUESTS / 3
    return (ours, theirs), (opening + indexing, their_indexing)
