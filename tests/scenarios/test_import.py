"""`dragoman import`, on published descriptions and the tutorial's."""

import json
import re
import shutil

import pytest

from support.places import CHECKOUT, SHARED

MINICLOUD = CHECKOUT / "docs/tutorial/minicloud.yaml"
OPERATIONS = {
    "wsdl/ec2-*.wsdl": 151,
    "wsdl/flexiant-*.wsdl": 90,
    "wsdl/mnb-*.wsdl": 6,
    "wsdl/w3c-*.wsdl": 1,
    "wadl/rackspace/wadl/*.wadl": 75,
    "wadl/openstack/*.wadl": 32,
    "wadl/jersey/*.wadl": 8,
    "wadl/w3c/*.wadl": 2,
    "hrests/*.html": 2,
    "openapi/hetzner-*.json": 189,
}


def published(pattern):
    found = sorted((SHARED / "descriptions").glob(pattern))
    if not found:
        pytest.skip(f"{SHARED}/descriptions has no {pattern}")
    return found


@pytest.fixture
def ask(cli, tmp_path):
    """Imports, and gives the values of ?answer that a rule's body finds in the ontology."""

    def answers(body, *arguments):
        imported = cli("import", *arguments)
        assert imported.returncode == 0, imported.stderr
        (tmp_path / "ontology.ttl").write_text(imported.stdout)
        prefixes = re.findall(r"@prefix \w.*\n", imported.stdout)
        (tmp_path / "ask.rules").write_text(f"{''.join(prefixes)}[{body} -> (dg:a dg:a ?answer)]")
        inferred = cli("infer", "ask.rules", "ontology.ttl")
        assert inferred.returncode == 0, inferred.stderr
        return sorted(line.split(" ", 2)[2].strip('" .') for line in inferred.stdout.splitlines())

    return answers


@pytest.mark.parametrize(("pattern", "count"), OPERATIONS.items(), ids=OPERATIONS)
def test_every_published_operation_is_a_process(ask, pattern, count):
    root = ["--root", SHARED] if "rackspace" in pattern else []
    assert len(ask("(?answer rdf:type process:AtomicProcess)", *published(pattern), *root)) == count


def test_an_entity_file_outside_the_folder_needs_a_root(cli):
    result = cli("import", *published("wadl/rackspace/wadl/servers.wadl"))
    assert (result.returncode, result.stdout) == (1, "")
    assert re.search(r"servers.wadl:3: ../common/common.ent lies outside.*--root", result.stderr)


def test_the_ontology_has_inputs_outputs_and_types(ask):
    inputs = """(?p dg:method 'PUT'), (?p process:hasInput ?i), (?i rdfs:label ?name),
                (?i dg:in ?place), strConcat(?place, ' ', ?name, ?answer)"""
    assert ask(inputs, MINICLOUD) == ["body cpus", "body ram_mb", "path id"]
    numbers = """(?p rdfs:label 'listMachines'), (?p process:hasOutput ?o),
                 (?o process:parameterType ?uri), uriConcat(?uri, ?class), (?f rdfs:domain ?class),
                 (?f rdfs:range xsd:integer), (?f rdfs:label ?answer)"""
    assert ask(numbers, MINICLOUD) == ["cpus", "ram_mb"]


def test_a_descriptions_text_stays_text(cli, ask, tmp_path):
    odd = r'"a\" .\n<urn:x> a b \\ é\r[] a dg:Read ."'
    text = MINICLOUD.read_text().replace("Minicloud", odd).replace("stopMachine", odd)
    (tmp_path / "odd.yaml").write_text(text)
    assert len(ask("(?answer rdf:type process:AtomicProcess)", "odd.yaml")) == 7
    assert cli("import", "odd.yaml", "--mapping", "odd").returncode == 0
    assert cli("check", "odd").returncode == 0


@pytest.mark.parametrize(
    "pattern", ["wsdl/flexiant-*.wsdl", "wadl/rackspace/wadl/*", "hrests/*.html"]
)
def test_a_starter_passes_check(cli, pattern):
    assert cli("import", *published(pattern), "--root", SHARED, "--mapping", "a/b").returncode == 0
    result = cli("check", "a/b")
    assert result.returncode == 0, result.stderr
    assert "model.example: passed" in result.stdout


def test_a_starters_sketches_load_and_it_can_move_with_its_description(cli, tmp_path):
    (tmp_path / "old").mkdir()
    shutil.copy(MINICLOUD, tmp_path / "old")
    cli("import", "old/minicloud.yaml", "--mapping", "old/mini")
    reads = (tmp_path / "old").rename(tmp_path / "new") / "mini/reads.ttl"
    head, sketches = reads.read_text().rsplit("#> .\n", 1)
    assert 'dg:at "machines" ; dg:key "id"' in sketches
    reads.write_text(f"{head}#> .\n" + re.sub("(?m)^# ", "", sketches))
    result = cli("check", "new/mini")
    assert result.returncode == 0, result.stderr


def test_a_sketch_starts_from_the_record_and_its_own_values(cli, tmp_path):
    rules = {"properties": {"id": {}} | {f"f{number}": {} for number in range(30)}}
    schema = {"properties": {"groups": {"type": "array", "items": rules}, "id": {}, "state": {}}}
    get = {"responses": {"200": {"content": {"application/json": {"schema": schema}}}}}
    paths = {"/{zone}/vm/{id}": {"get": get}}
    (tmp_path / "a.json").write_text(json.dumps({"openapi": "3", "paths": paths}))
    cli("import", "a.json", "--mapping", "a")
    sketch = (tmp_path / "a/reads.ttl").read_text()
    assert 'dg:at "." ; dg:key "id" ;\n#         a:state "state"' in sketch
    assert "zone='VALUE', id=?id" in sketch


def test_a_starter_overwrites_nothing(cli, tmp_path):
    (tmp_path / "up.rules").write_text("mine")
    result = cli("import", MINICLOUD, "--mapping", ".")
    assert result.returncode == 1
    assert "up.rules: exists already" in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"up.rules": "mine"}
