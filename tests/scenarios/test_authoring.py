"""What `check` and `explain` tell the author of a mapping, and building a plugin."""

import re
import shutil

import pytest

from support.gateway import configuration, run, write_configuration
from support.occi import attribute
from support.places import CHECKOUT

SHIPPED = sorted(path.parent for path in CHECKOUT.glob("mappings/*/mapping.ttl"))

# A file, its text, the text in its place, and what is then said of that line.
FAULTS = [
    ("reads.ttl", "box:ListSystems a", "box:ListSystem a", "did you mean ListSystems?"),
    ("reads.ttl", '"sizeMiB"', '"sizeMB"', "did you mean sizeMiB?"),
    ("reads.ttl", 'box:mac "mac"', 'box:mac "nac"', "did you mean mac?"),
    ("actions.ttl", "box:PauseServer a", "box:PauseSever a", "did you mean PauseServer?"),
    ("actions.ttl", "Id=?id, Plan=?plan", "Id=?id, Pln=?plan", "did you mean Plan?"),
    ("actions.ttl", "Range=?range", "Range=?rang", "binds ?rang; did you mean ?range?"),
    (
        "actions.ttl",
        'Disk ; dg:id "id" ; dg:stamp box:token',
        'Disk ; dg:id "id"',
        "needs dg:stamp",
    ),
    ("actions.ttl", "(?x box:mib ?present)", "(?x box:mibs ?present)", "did you mean box:mib?"),
    (
        "actions.ttl",
        "noValue(?port box:segment ?x)",
        "noValue(?port box:mac ?x)",
        "no read can find",
    ),
    ("down.rules", "(?r box:sshKey ?key)", "(?r bxo:sshKey ?key)", "did you mean box?"),
    ("down.rules", "(?r box:userData ?data)", "(?r box:userData ?date)", "did you mean ?data?"),
    ("down.rules", "(?r occi:method ?m", "(?r occi:metod ?m", "never fire"),
    ("down.rules", "[stop:   ", "[stop: noValue(?r occi:state),", "cannot hold there"),
    ("up.rules", "(?l box:slot ?slot)", "(?l box:slto ?slot)", "did you mean box:slot?"),
    ("up.rules", "(?r occi:cores ?cores)", "(?r occi:corse ?cores)", "did you mean occi:cores?"),
    ("up.rules", "occi:state 'online'", "occi:state 'ready'", "not a state of the hub"),
]


@pytest.fixture
def box(tmp_path):
    """A copy of the sandbox's mapping."""
    return shutil.copytree(CHECKOUT / "mappings/sandbox", tmp_path / "box")


def edit(path, old, new):
    """Returns the place of the change, as FILE:LINE."""
    before, found, after = path.read_text().partition(old)
    assert found, f"{path} lacks {old}"
    path.write_text(before + new + after)
    return f"{path.name}:{before.count(chr(10)) + 1}"


@pytest.mark.parametrize("folder", SHIPPED, ids=lambda folder: folder.name)
def test_a_shipped_mapping_passes_with_its_examples(cli, folder):
    result = cli("check", folder, "--plans")
    assert result.returncode == 0, result.stderr
    assert "compute: list, create, delete" in result.stdout
    assert "no plan" not in result.stdout
    assert not re.search("(?i)restart: start", result.stdout)
    assert ".example: passed" in result.stdout


def test_every_fault_is_reported_at_once_and_nothing_else(cli, box):
    expected = {edit(box / file, old, new): said for file, old, new, said in FAULTS}
    result = cli("check", box)
    found = re.findall(r"(?m)^\S*/(\S+:\d+): (.*)", result.stderr)
    assert result.returncode == 1
    assert sorted(place for place, _ in found) == sorted(expected), result.stderr
    for place, message in found:
        assert expected[place] in message


def test_a_turtle_file_that_does_not_parse_hides_no_other_files_faults(cli, box):
    places = [edit(box / "reads.ttl", "box:ListDisks", "bx:ListDisks")]
    places.append(edit(box / "up.rules", "occi:size ?gib", "occi:size ?what"))
    result = cli("check", box)
    assert re.findall(r"(?m)^\S*/(\S+:\d+): .*(?:@prefix|add a pattern)", result.stderr) == places


def test_states_and_stamps_are_looked_into(cli, box):
    edit(box / "up.rules", "none(oneOf(?state, 'on', 'paused'))", "oneOf(?state, 'off', 'booting')")
    edit(box / "actions.ttl", "dg:option box:stamped, box:labelled .", "dg:option box:labelled .")
    result = cli("check", box)
    states = re.findall(r"\.ttl:\d+: the state '(\w+)' of box:Server has no meaning", result.stderr)
    assert sorted(states) == ["building", "halting", "pausing"]
    assert "MakeDisk never sends its stamp" in result.stderr


def test_slips_that_would_pass_unseen_at_run_time(cli, tmp_path):
    folder = shutil.copytree(CHECKOUT / "mappings/hetzner", tmp_path / "hetzner")
    shutil.rmtree(folder / "examples")

    def assert_found(*faults):
        expected = [(edit(folder / file, old, new), said) for file, old, new, said in faults]
        told = cli("check", folder).stderr
        for place, said in expected:
            assert re.search(f"{place}: .*{re.escape(said)}", told), told
        return told

    edit(folder / "actions.ttl", "labels.dragoman_stamp=?stamp", "labels.dragoman_stamp='x'")
    edit(folder / "actions.ttl", 'dg:input "id=?id, name=?name"', 'dg:input "name=?name"')
    told = assert_found(
        ("mapping.ttl", '"meta/pagination', '"mtea/pagination', "no read's reply has"),
        ("reads.ttl", 'dg:input "id=?value"', 'dg:input ""', "lacks the input id"),
        ("actions.ttl", "hc:state     a", "hc:stat a", "did you mean hc:state?"),
        ("actions.ttl", "dg:destroys hc:Volume", "dg:destroys hc:Volum", "mean hc:Volume?"),
        ("actions.ttl", "noValue(?x hc:balancer)", "noValue(?x hc:balance)", "always holds"),
        ("actions.ttl", "hc:progress 'unavailable'", "hc:progres 'unavailable'", "fails when"),
        ("actions.ttl", "dg:stamp hc:body", "dg:stamp hc:usableOn", "which no read shows"),
        ("up.rules", "noValue(?p hc:own)", "noValue(?p hc:onw)", "did you mean hc:own?"),
    )
    start = edit(folder / "actions.ttl", "hc:create_server a", "hc:create_server a")
    assert f"{start}: create_server never sends its stamp" in told
    assert "update_server goes to /servers/{id}, but lacks the input id" in told
    assert_found(
        ("actions.ttl", "hc:stamped, hc:named", "hc:stamped, hc:name", "did you mean named?"),
        ("down.rules", "oneOf(?method", "oneof(?method", "did you mean oneOf?"),
    )


def test_a_mapping_takes_parts_of_another(cli, box):
    wanted = 'dg:both "title active" ; dg:down "stop" ; dg:actions box:state, box:HaltServer'
    include = f'dg:include [ dg:from "sandbox" ; {wanted} ] ; dg:batch'
    place = edit(box / "mapping.ttl", "dg:batch", include)
    for file, rule in ("both", "title"), ("both", "active"), ("down", "stop"):
        edit(box / f"{file}.rules", f"[{rule}:", "#")
    edit(box / "actions.ttl", "box:state a dg:Kept", "box:other a dg:Remembered")
    edit(box / "actions.ttl", "box:HaltServer a dg:Action ;", "box:Unused")
    result = cli("check", box)
    assert "machine.example: passed" in result.stdout, result.stderr
    edit(box / "mapping.ttl", '"stop"', '"sotp"')
    assert re.search(f"{place}: .* has no rule sotp; did you mean stop", cli("check", box).stderr)


def test_what_is_reached_is_found_by_planning(cli, box):
    shutil.rmtree(box / "examples")
    actions = box / "actions.ttl"
    needs = 'rebooted true)" ; dg:precondition "(?x box:id ?id), (?x box:state '
    edit(actions, f"{needs}'on'", f"{needs}'off'")
    assert "    restart: HaltServer, RebootServer\n" in cli("check", box, "--plans").stdout
    edit(actions, "oneOf(?state, 'on', 'paused')", "oneOf(?state, 'paused'), noValue(?x box:id)")
    reach = cli("check", box).stdout
    assert "compute: list, create, delete, start, suspend, save\n    no plan to stop: " in reach
    assert "no plan to restart: " in reach


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Size=2", "Size=3", "expected this call, but there came: call CreateVolume Size=2"),
        ("sent Tag.1.Value", "sent Tag.9.Value", "expected Tag.9.Value=${stamp} to be sent"),
        ("read DescribeVolumes", "read DescribeVpcs", "no reply before this for: read DescribeVol"),
        ("answer 201", "call DeleteVolume\nanswer 201", "this call was not made"),
        ("answer 201", "answer 200", "expected the answer 200, but it was 201"),
        ("/storage/cloud_vol-1", "/storage/cloud_vol-2", "expected /storage/cloud_vol-2 in"),
        ("answer 201", "anser 201", "but found 'anser'"),
    ],
)
def test_an_example_fails_where_it_departs(cli, tmp_path, old, new, said):
    folder = shutil.copytree(CHECKOUT / "mappings/ec2", tmp_path / "ec2")
    (folder / "examples/resize.example").unlink()
    edit(folder / "examples/volume.example", old, new)
    result = cli("check", folder)
    assert result.returncode == 1
    assert re.search(rf"volume.example:\d+: .*{re.escape(said)}", result.stderr), result.stderr


def test_examples_open_no_socket(dragoman, tmp_path):
    command = ["strace", "-f", "-e", "trace=socket,connect,execve", "-o", "trace", dragoman]
    command += ["check", CHECKOUT / "mappings/openstack"]
    result = run(command, tmp_path, {"ASAN_OPTIONS": "detect_leaks=0"})  # as it is traced
    assert "stop.example: passed" in result.stdout
    assert re.findall(r"(\w+)\(", (tmp_path / "trace").read_text()) == ["execve"]


@pytest.fixture
def explain(cli, box, tmp_path):
    provider = {"mapping": str(box.rename(tmp_path / "sandbox")), "images": {"a": "sandbox-linux"}}
    write_configuration(tmp_path, configuration(box=provider))

    def create_machine(*attributes, options=()):
        kind = 'compute; scheme="http://schemas.ogf.org/occi/infrastructure#"; class="kind"'
        lines = ["POST /compute/", "Content-Type: text/plain", "", f"Category: {kind}", *attributes]
        (tmp_path / "request.http").write_text("\n".join(lines))
        return cli("explain", "-c", "dragoman.yaml", "request.http", *options)

    return create_machine


def test_explain_says_why_a_rule_did_not_fire(explain):
    told = explain(attribute("occi.compute.cores", 999)).stdout
    assert re.search(r"\[defaultCores\] down.rules:\d+ needs noValue.*but there is .*999", told)
    told = explain(attribute("occi.compute.cores", 999), options=["--why", "smallest"]).stdout
    assert re.search(r"did not fire, going down:\n  \[smallest\] \S+ needs ge\(\d+, 999\)\n", told)
    assert "did you mean smallest?" in explain(options=["--why", "smalest"]).stderr


def test_explain_keeps_secrets_out_of_rules_that_did_not_fire(explain, tmp_path):
    rule = "[sshKey: strConcat(?key, ?copy), equal(?copy, 'other'),"
    edit(tmp_path / "sandbox/down.rules", "[sshKey:", rule)
    mixin = 'ssh_key; scheme="http://schemas.ogf.org/occi/infrastructure/credentials#"'
    key = attribute("occi.credentials.ssh.publickey", "ssh-ed25519 AAAAsecret")
    told = explain(f'Category: {mixin}; class="mixin"', key).stdout
    assert "needs equal(?copy, 'other')" in told
    assert "AAAAsecret" not in told


def test_explain_says_why_there_is_no_plan(explain, tmp_path):
    edit(tmp_path / "sandbox/down.rules", "(?r box:fit ?p), (?r box:plan ?p)", "(?r box:fit ?p)")
    assert "BuildServer wants (new-Server box:plan ?), which no rule concluded" in explain().stdout


PLUGIN = r"""
#include <dragoman/plugin.h>
#include <string.h>

static void *open_account(const dg_plugin_host *host, dg_plugin_scope *scope,
                          dg_plugin_pairs settings, dg_plugin_refusal *refusal)
{
    return host->alloc(scope, 1);
}

static void begin(void *account, dg_plugin_scope *scope, const dg_plugin_call *call,
                  dg_plugin_step *step)
{
    const char *reply = "{\"machines\": [{\"id\": \"from-outside\"}]}";
    *step = (dg_plugin_step){DG_PLUGIN_PAYLOAD, .payload = {reply, strlen(reply)}};
}

const dg_plugin_descriptor dragoman_plugin = {
    DG_PLUGIN_ABI_MAJOR, DG_PLUGIN_ABI_MINOR, .open = open_account, .begin = begin};
"""


def test_a_plugin_is_built_outside_the_tree_with_pkg_config(cli, prefix, tmp_path):
    (tmp_path / "mine.c").write_text(PLUGIN)
    build = (
        "flags=$(pkg-config --cflags --libs dragoman) && cc -shared -fPIC $flags -o mine.so mine.c"
    )
    search = {"PKG_CONFIG_LIBDIR": str(next(prefix.rglob("pkgconfig")))}
    built = run(
        ["sh", "-c", f"{build} && pkg-config --variable=plugindir dragoman"], tmp_path, search
    )
    assert built.returncode == 0, built.stderr
    assert (tmp_path / built.stdout.strip() / "rest.so").exists()

    cli("import", CHECKOUT / "docs/tutorial/minicloud.yaml", "--mapping", "mini")
    manifest = tmp_path / "mini/mapping.ttl"
    manifest.write_text(re.sub(r'(?s)"rest".*?\n    \]', '"../mine.so"', manifest.read_text()))
    additions = {
        "both.rules": "[(?r rdf:type occi:Compute) <-> (?r rdf:type mini:Machine)]",
        "reads.ttl": """mini:listMachines a dg:Read ; dg:all "" ;
            dg:select [ dg:by mini:id ; dg:input "" ] ;
            dg:records [ a mini:Machine ; dg:at "machines" ; dg:key "id" ] .""",
    }
    for name, text in additions.items():
        with (tmp_path / "mini" / name).open("a") as file:
            file.write(text)
    (tmp_path / "mini/examples/common").unlink()
    example = "request GET /compute/\nanswer 200\n    /compute/cloud_from-outside\n"
    (tmp_path / "mini/examples/model.example").write_text(example)
    result = cli("check", "mini")
    assert "model.example: passed" in result.stdout, result.stderr
