/* Disks, and plugging them into servers. */
#include "operations.h"
#include "reply.h"

#include <string.h>

enum {
    MAX_MEBIBYTES = 16 * 1024 * 1024
};

static bool chosen_size(const sandbox_call *call, unsigned long least, unsigned long *mebibytes)
{
    const char *text = sandbox_input(call, "SizeMiB");
    return sandbox_parse_count(text, least, MAX_MEBIBYTES, mebibytes) ||
           sandbox_refuse(call, BAD_VALUE, "the size must be from %lu to %d whole MiB, not %s",
                          least, MAX_MEBIBYTES, text);
}

static bool make(const sandbox_call *call)
{
    unsigned long mebibytes;
    sandbox_thing *thing = chosen_size(call, 1, &mebibytes) ? sandbox_create(call, DISK) : NULL;
    if (thing)
        thing->disk.mebibytes = mebibytes;
    return thing;
}

static bool grow(const sandbox_call *call)
{
    unsigned long mebibytes;
    sandbox_thing *thing = sandbox_named(call, "Id", DISK);
    if (!thing || !chosen_size(call, thing->disk.mebibytes, &mebibytes))
        return false;
    thing->disk.mebibytes = mebibytes;
    return true;
}

static sandbox_thing *unplugged_disk(const sandbox_call *call)
{
    sandbox_thing *thing = sandbox_named(call, "Id", DISK);
    if (!thing || !thing->disk.server)
        return thing;
    sandbox_refuse(call, IN_USE, "%s is plugged into %s", thing->id, thing->disk.server->id);
    return NULL;
}

static bool first_free_slot(const sandbox_call *call, const sandbox_thing *server, unsigned *slot)
{
    for (*slot = 0; *slot < DISK_SLOTS; ++*slot)
        if (!server->server.disks[*slot])
            return true;
    return sandbox_refuse(call, OUT_OF_ROOM, "%s has no free slot", server->id);
}

static bool chosen_slot(const sandbox_call *call, const sandbox_thing *server, unsigned *slot)
{
    static const char FOLDER[] = "/dev/";
    const char *given = sandbox_input(call, "Slot");
    if (!given)
        return first_free_slot(call, server, slot);
    const char *name = strncmp(given, FOLDER, strlen(FOLDER)) ? given : given + strlen(FOLDER);
    if (strncmp(name, "vd", 2) || name[2] < 'b' || name[2] > 'z' || name[3])
        return sandbox_refuse(call, BAD_VALUE, "the slot must be from vdb to vdz, not %s", given);
    *slot = (unsigned)(name[2] - 'b');
    const sandbox_thing *holder = server->server.disks[*slot];
    return !holder || sandbox_refuse(call, IN_USE, "slot %s holds %s", name, holder->id);
}

static bool plug(const sandbox_call *call)
{
    unsigned slot = 0;
    sandbox_thing *thing = unplugged_disk(call);
    sandbox_thing *server = thing ? sandbox_named(call, "Server", SERVER) : NULL;
    if (!server || !sandbox_check_state(call, server, ON | OFF) ||
        !chosen_slot(call, server, &slot))
        return false;
    thing->disk.server = server;
    thing->disk.slot = slot;
    server->server.disks[slot] = thing;
    sandbox_write_slot(call->reply, slot);
    return true;
}

static bool unplug(const sandbox_call *call)
{
    sandbox_thing *thing = sandbox_named(call, "Id", DISK);
    if (!thing)
        return false;
    sandbox_thing *server = thing->disk.server;
    if (!server)
        return sandbox_refuse(call, WRONG_STATE, "%s is not plugged in", thing->id);
    if (!sandbox_check_state(call, server, ON | OFF))
        return false;
    server->server.disks[thing->disk.slot] = NULL;
    thing->disk.server = NULL;
    return true;
}

static bool erase(const sandbox_call *call)
{
    sandbox_thing *thing = unplugged_disk(call);
    if (!thing)
        return false;
    sandbox_remove(call->cloud, thing);
    return true;
}

const sandbox_operation sandbox_disk_operations[] = {
    {"MakeDisk", make, .required = {"SizeMiB"}, .optional = {"Label", "Token"}},
    {"GrowDisk", grow, .required = {"Id", "SizeMiB"}},
    {"PlugDisk", plug, .required = {"Id", "Server"}, .optional = {"Slot"}},
    {"UnplugDisk", unplug, .required = {"Id"}},
    {"EraseDisk", erase, .required = {"Id"}},
    {0},
};
