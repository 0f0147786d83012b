/* Servers, and the plans and systems that they are made of. */
#include "operations.h"
#include "reply.h"

#include <string.h>

static const struct {
    const char *name;
    unsigned cores, mebibytes;
} PLANS[] = {
    {"tiny", 1, 512},   {"small", 1, 2048}, {"medium", 2, 4096},
    {"large", 4, 8192}, {"huge", 8, 32768}, {"giant", 16, 65536},
};

static const struct {
    const char *name, *title;
} SYSTEMS[] = {
    {"sandbox-linux", "Sandbox Linux (imaginary)"},
    {"sandbox-bsd", "Sandbox BSD (imaginary)"},
};

static bool list_plans(const sandbox_call *call)
{
    for (size_t i = 0; i < COUNT(PLANS); i++)
        sandbox_write(call->reply,
                      "<plan><name>%s</name><cores>%u</cores><memoryMiB>%u</memoryMiB></plan>",
                      PLANS[i].name, PLANS[i].cores, PLANS[i].mebibytes);
    return true;
}

static bool list_systems(const sandbox_call *call)
{
    for (size_t i = 0; i < COUNT(SYSTEMS); i++)
        sandbox_write(call->reply, "<system><name>%s</name><title>%s</title></system>",
                      SYSTEMS[i].name, SYSTEMS[i].title);
    return true;
}

static const char *chosen_plan(const sandbox_call *call)
{
    const char *name = sandbox_input(call, "Plan");
    for (size_t i = 0; i < COUNT(PLANS); i++)
        if (!strcmp(PLANS[i].name, name))
            return PLANS[i].name;
    sandbox_refuse(call, BAD_VALUE, "there is no plan %s", name);
    return NULL;
}

static const char *chosen_system(const sandbox_call *call)
{
    const char *name = sandbox_input(call, "System");
    for (size_t i = 0; i < COUNT(SYSTEMS); i++)
        if (!strcmp(SYSTEMS[i].name, name))
            return SYSTEMS[i].name;
    sandbox_refuse(call, BAD_VALUE, "there is no system %s", name);
    return NULL;
}

static sandbox_thing *server_in(const sandbox_call *call, unsigned states)
{
    sandbox_thing *thing = sandbox_named(call, "Id", SERVER);
    return thing && sandbox_check_state(call, thing, states) ? thing : NULL;
}

/* Passes on the failure to get a server. */
static bool enter(const sandbox_call *call, sandbox_thing *thing, sandbox_state state)
{
    if (!thing)
        return false;
    thing->server.state = state;
    thing->server.since = call->cloud->now;
    return true;
}

static bool build(const sandbox_call *call)
{
    const char *plan = chosen_plan(call);
    const char *system = plan ? chosen_system(call) : NULL;
    if (!system || !sandbox_check_text(call, "SshKey"))
        return false;
    sandbox_thing *thing = sandbox_create(call, SERVER);
    if (!thing)
        return false;
    thing->server.plan = plan;
    thing->server.system = system;
    sandbox_set_text(&thing->ssh_key, sandbox_input(call, "SshKey"));
    return enter(call, thing, BUILDING);
}

static bool boot(const sandbox_call *call)
{
    return enter(call, server_in(call, OFF | PAUSED), BOOTING);
}

static bool halt(const sandbox_call *call)
{
    return enter(call, server_in(call, ON | PAUSED), HALTING);
}

static bool suspend(const sandbox_call *call)
{
    return enter(call, server_in(call, ON), PAUSING);
}

static bool reboot(const sandbox_call *call)
{
    return enter(call, server_in(call, ON), BOOTING);
}

static bool change_plan(const sandbox_call *call)
{
    sandbox_thing *thing = server_in(call, OFF);
    const char *plan = thing ? chosen_plan(call) : NULL;
    if (plan)
        thing->server.plan = plan;
    return plan;
}

static bool check_empty(const sandbox_call *call, sandbox_thing *const *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slots[i])
            return sandbox_refuse(call, IN_USE, "%s is still plugged in", slots[i]->id);
    return true;
}

static bool erase(const sandbox_call *call)
{
    sandbox_thing *thing = server_in(call, OFF);
    return thing && check_empty(call, thing->server.disks, DISK_SLOTS) &&
           check_empty(call, thing->server.ports, PORT_SLOTS) && enter(call, thing, ERASING);
}

const sandbox_operation sandbox_server_operations[] = {
    {"ListPlans", .run = list_plans},
    {"ListSystems", .run = list_systems},
    {"BuildServer", build, .required = {"Plan", "System"},
     .optional = {"SshKey", "UserData", "Label", "Token"}},
    {"BootServer", boot, .required = {"Id"}},
    {"HaltServer", halt, .required = {"Id"}},
    {"PauseServer", suspend, .required = {"Id"}},
    {"RebootServer", reboot, .required = {"Id"}},
    {"ChangePlan", change_plan, .required = {"Id", "Plan"}},
    {"EraseServer", erase, .required = {"Id"}},
    {0},
};
