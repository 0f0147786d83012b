/* Drives the sandbox through the plugin interface, and reads its replies by way of its WSDL. */
#include "provider/host.h"

#include "../wire/fixture.h"

#include <dlfcn.h>

static const dg_plugin_descriptor *plugin;
static const dg_service *service;
static void *account;
static dg_plugin_refusal refusal;
static dg_plugin_call call;
static dg_plugin_step step;

/* From "Name=value;Name=value". */
static dg_plugin_pairs split(char *text)
{
    DG_VECTOR(dg_plugin_pair) pairs = {0};
    for (char *value; (value = strsep(&text, ";")) && *value;) {
        const char *name = strsep(&value, "=");
        DG_PUSH(arena, pairs, {name, value});
    }
    return (dg_plugin_pairs){pairs.items, pairs.count};
}

static void *open_account(const char *settings)
{
    void *library = dlopen(dg_format(arena, "%s/sandbox.so", dg_plugin_dir()), RTLD_NOW);
    assert_non_null(library);
    plugin = dlsym(library, "dragoman_plugin");
    service = installed_service("sandbox");
    account = plugin->open(&dg_host, dg_scope_of(arena), split(dg_copy(arena, settings)), &refusal);
    if (account)
        dg_arena_defer(arena, plugin->close, account);
    return account;
}

/* The fault's code, or "done". */
static const char *send_call(const char *name, char *inputs)
{
    call = (dg_plugin_call){name, split(inputs), {0}};
    step = (dg_plugin_step){0};
    plugin->begin(account, dg_scope_of(arena), &call, &step);
    if (step.move == DG_PLUGIN_FAULT)
        return step.code;
    assert_int_equal(step.move, DG_PLUGIN_PAYLOAD);
    for (size_t i = 0; i < call.inputs.count; i++)
        assert_true(dg_input_check(dg_service_find(service, name), call.inputs.items[i].name,
                                   (dg_place){name, 0}, &error));
    return "done";
}

#define EXPECT(outcome, name, ...)                                                                 \
    assert_string_equal(send_call(name, dg_format(arena, __VA_ARGS__)), outcome)

/* A value in the last reply, or "none". */
static const char *at(const char *path)
{
    const char *value = NULL;
    dg_reading *reading = dg_reading_new(arena, &dg_service_find(service, call.operation)->output);
    dg_xml_reader *reader = dg_xml_begin(arena, reading, NULL);
    if (!dg_reading_capture(reading, path, (dg_place){call.operation, 0}, &error) ||
        !dg_xml_feed(reader, (dg_text){step.payload.data, step.payload.size}, &error) ||
        !dg_xml_end(reader, &value, &error))
        fail_msg("%s", error.message);
    return value ? value : "none";
}

static const char *create(const char *name, const char *inputs)
{
    EXPECT("done", name, "%s", inputs);
    return at("id");
}

static const char *new_server(void)
{
    return create("BuildServer", "Plan=tiny;System=sandbox-linux;SshKey=k;UserData=u");
}

static const char *of_server(const char *id, const char *path)
{
    EXPECT("done", "ListServers", "Id.1=%s", id);
    return at(dg_format(arena, "server/%s", path));
}

TEST(runs_a_server_through_its_states)
{
    static const struct {
        const char *operation, *outcome, *state;
    } STEPS[] = {
        {"BootServer", "WrongState", "on"},   {"EraseServer", "WrongState", "on"},
        {"RebootServer", "done", "on"},       {"PauseServer", "done", "paused"},
        {"BootServer", "done", "on"},         {"HaltServer", "done", "off"},
        {"PauseServer", "WrongState", "off"},
    };
    open_account("delay=0");
    const char *id = new_server();
    EXPECT("WrongState", "ChangePlan", "Id=%s;Plan=large", id);
    assert_contains(step.message, "is on, and must be off");
    for (size_t i = 0; i < DG_COUNT(STEPS); i++) {
        EXPECT(STEPS[i].outcome, STEPS[i].operation, "Id=%s", id);
        assert_string_equal(of_server(id, "state"), STEPS[i].state);
    }
    EXPECT("BadValue", "ChangePlan", "Id=%s;Plan=vast", id);
    EXPECT("done", "ChangePlan", "Id=%s;Plan=large", id);
    assert_string_equal(of_server(id, "plan"), "large");
    EXPECT("done", "EraseServer", "Id=%s", id);
    assert_string_equal(of_server(id, "id"), "none");
    EXPECT("NoSuchThing", "BootServer", "Id=%s", id);
    assert_string_not_equal(new_server(), id);
}

TEST(takes_its_time)
{
    open_account("delay=3600");
    const char *id = new_server();
    assert_string_equal(of_server(id, "state"), "building");
    EXPECT("WrongState", "PlugDisk", "Id=%s;Server=%s", create("MakeDisk", "SizeMiB=1"), id);
    open_account("delay=0.01");
    assert_string_equal(of_server(id, "id"), "none");
    id = new_server();
    usleep(20000);
    assert_string_equal(of_server(id, "state"), "on");
}

TEST(plugs_and_grows_disks)
{
    open_account("delay=0");
    const char *server = new_server();
    const char *disk = create("MakeDisk", "SizeMiB=10"), *other = create("MakeDisk", "SizeMiB=1");
    EXPECT("BadValue", "MakeDisk", "SizeMiB=1.5");
    EXPECT("BadValue", "GrowDisk", "Id=%s;SizeMiB=9", disk);
    EXPECT("done", "GrowDisk", "Id=%s;SizeMiB=11", disk);
    EXPECT("WrongState", "UnplugDisk", "Id=%s", disk);
    EXPECT("BadValue", "PlugDisk", "Id=%s;Server=%s;Slot=vda", disk, server);
    EXPECT("done", "PlugDisk", "Id=%s;Server=%s;Slot=/dev/vdb", disk, server);
    EXPECT("InUse", "PlugDisk", "Id=%s;Server=%s;Slot=vdb", other, server);
    EXPECT("done", "PlugDisk", "Id=%s;Server=%s", other, server);
    assert_string_equal(of_server(server, "disk[slot=vdc]/id"), other);
    EXPECT("done", "ListDisks", "Id.1=%s", disk);
    assert_string_equal(at("disk[sizeMiB=11]/plugged/server"), server);
    EXPECT("InUse", "EraseDisk", "Id=%s", disk);
    EXPECT("done", "HaltServer", "Id=%s", server);
    EXPECT("InUse", "EraseServer", "Id=%s", server);
    EXPECT("done", "UnplugDisk", "Id=%s", disk);
    EXPECT("done", "EraseDisk", "Id=%s", disk);
    assert_string_equal(of_server(server, "disk/id"), other);
}

TEST(hands_out_addresses)
{
    open_account("delay=0");
    new_server();
    const char *server = new_server(), *segment = create("MakeSegment", "Range=10.0.0.4/30");
    const char *ends = dg_format(arena, "Server=%s;Segment=%s", server, segment);
    EXPECT("BadValue", "MakeSegment", "Range=10.0.0.1/24");
    EXPECT("BadValue", "MakeSegment", "Range=10.0.0.0");
    EXPECT("BadValue", "PlugPort", "%s;Address=10.0.0.4", ends);
    EXPECT("BadValue", "PlugPort", "%s;Address=10.0.0.7", ends);
    const char *first = create("PlugPort", ends);
    EXPECT("InUse", "PlugPort", "%s;Address=10.0.0.5", ends);
    const char *second = create("PlugPort", ends);
    EXPECT("OutOfRoom", "PlugPort", "%s", ends);
    EXPECT("done", "ListServers", "Segment.1=%s", segment);
    assert_string_equal(at("server/id"), server);
    assert_string_equal(at("server/port[index=1]/address"), "10.0.0.6");
    EXPECT("done", "UnplugPort", "Id=%s", first);
    EXPECT("InUse", "EraseSegment", "Id=%s", segment);
    EXPECT("done", "UnplugPort", "Id=%s", second);
    EXPECT("done", "EraseSegment", "Id=%s", segment);
}

TEST(assigns_addresses_and_firewalls)
{
    open_account("delay=0");
    const char *server = new_server(), *other = new_server();
    const char *address = create("MakeAddress", ""), *firewall = create("MakeFirewall", "");
    EXPECT("done", "Assign", "Id=%s;Server=%s;Own=true", address, server);
    EXPECT("InUse", "Assign", "Id=%s;Server=%s", address, other);
    EXPECT("InUse", "Assign", "Id=%s;Server=%s", create("MakeAddress", ""), server);
    assert_string_equal(of_server(server, "address[own=true]/ip"), "198.18.0.1");
    EXPECT("InUse", "EraseAddress", "Id=%s", address);
    EXPECT("done", "HaltServer", "Id=%s", server);
    EXPECT("InUse", "EraseServer", "Id=%s", server);

    const char *rule = dg_format(arena, "Firewall=%s;Protocol=tcp;FromPort=22", firewall);
    EXPECT("BadValue", "AddRule", "%s;ToPort=21;Peers=0.0.0.0/0", rule);
    EXPECT("BadValue", "AddRule", "%s;ToPort=22;Peers=10.0.0.1/8", rule);
    EXPECT("done", "AddRule", "%s;ToPort=22;Peers=10.0.0.1/32", rule);
    EXPECT("done", "Assign", "Id=%s;Server=%s", firewall, other);
    EXPECT("InUse", "EraseFirewall", "Id=%s", firewall);
    EXPECT("WrongState", "Unassign", "Id=%s;Server=%s", firewall, server);
    EXPECT("done", "Unassign", "Id=%s;Server=%s", firewall, other);
    EXPECT("done", "EraseFirewall", "Id=%s", firewall);
    EXPECT("done", "ListRules", "%s", "");
    assert_string_equal(at("rule/id"), "none");
}

TEST(copies_outlive_their_origins)
{
    open_account("delay=0");
    const char *disk = create("MakeDisk", "SizeMiB=10");
    const char *snapshot = create("TakeSnapshot", dg_format(arena, "Disk=%s", disk));
    EXPECT("done", "EraseDisk", "Id=%s", disk);
    EXPECT("BadValue", "MakeDisk", "SizeMiB=9;Snapshot=%s", snapshot);
    EXPECT("done", "MakeDisk", "SizeMiB=10;Snapshot=%s", snapshot);

    const char *image = create("SaveServer", dg_format(arena, "Id=%s", new_server()));
    const char *clone = create("BuildServer", dg_format(arena, "Plan=tiny;System=%s", image));
    EXPECT("done", "EraseImage", "Id=%s", image);
    assert_string_equal(of_server(clone, "system"), image);
    EXPECT("BadValue", "BuildServer", "Plan=tiny;System=%s", image);
}

TEST(pages_and_filters)
{
    open_account("");
    const char *ids[51];
    for (size_t i = 0; i < DG_COUNT(ids); i++)
        ids[i] = create("MakeDisk", dg_format(arena, "SizeMiB=1;Token=t%zu", i));
    EXPECT("done", "ListDisks", "%s", "");
    assert_string_equal(at("disk[token=t49]/id"), ids[49]);
    assert_string_equal(at("disk[token=t50]/id"), "none");
    const char *cursor = at("cursor");
    EXPECT("done", "EraseDisk", "Id=%s", ids[0]);
    EXPECT("done", "ListDisks", "Cursor=%s", cursor);
    assert_string_equal(at("disk/id"), ids[50]);
    assert_string_equal(at("cursor"), "none");
    EXPECT("done", "ListDisks", "Token.1=t3;Token.2=t7;Id.1=%s;Id.2=%s", ids[5], ids[7]);
    assert_string_equal(at("disk/id"), ids[7]);
    EXPECT("BadValue", "ListDisks", "Cursor=x");
}

TEST(keeps_labels_exact)
{
    const char *label = " Žluť 東京 + a&b \"x\" <]]>\r\n\t";
    open_account("");
    const char *id = new_server();
    EXPECT("done", "Relabel", "Id=%s;Label=%s", id, label);
    EXPECT("BadValue", "Relabel", "Id=%s;Label=\x01", id);
    assert_string_equal(of_server(id, "label"), label);
    EXPECT("done", "Relabel", "Id=%s", id);
    assert_string_equal(of_server(id, "label"), "none");
}

TEST(refuses_what_is_not_on_offer)
{
    assert_null(open_account("delay=soon"));
    assert_string_equal(refusal.setting, "delay");
    assert_null(open_account("capacity=-1"));
    assert_string_equal(refusal.setting, "capacity");
    open_account("capacity=1");
    EXPECT("done", "ListPlans", "%s", "");
    assert_string_equal(at("plan[name=tiny]/memoryMiB"), "512");
    EXPECT("done", "ListSystems", "%s", "");
    const char *system = at("system/name");
    EXPECT("done", "BuildServer", "Plan=tiny;System=%s", system);
    EXPECT("OutOfRoom", "BuildServer", "Plan=tiny;System=%s", system);
    EXPECT("BadValue", "BuildServer", "Plan=tiny");
    EXPECT("BadValue", "ListDisks", "Segment.1=x");
    EXPECT("BadValue", "Explode", "%s", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(runs_a_server_through_its_states),
        IN_SCRATCH(takes_its_time),
        IN_SCRATCH(plugs_and_grows_disks),
        IN_SCRATCH(hands_out_addresses),
        IN_SCRATCH(assigns_addresses_and_firewalls),
        IN_SCRATCH(copies_outlive_their_origins),
        IN_SCRATCH(pages_and_filters),
        IN_SCRATCH(keeps_labels_exact),
        IN_SCRATCH(refuses_what_is_not_on_offer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
