/* Disks and their snapshots, and plugging disks into servers. */
#include "operations.h"
#include "reply.h"

#include <string.h>

static bool chosen_size(const sandbox_call *call, unsigned long least, unsigned long *mebibytes)
{
    return sandbox_number(call, "SizeMiB", least, MAX_MEBIBYTES, mebibytes);
}

static bool add(const sandbox_call *call, sandbox_kind kind, unsigned long mebibytes,
                const sandbox_thing *origin)
{
    sandbox_thing *thing = sandbox_create(call, kind);
    if (!thing)
        return false;
    thing->disk.mebibytes = mebibytes;
    sandbox_set_text(&thing->origin, origin ? origin->id : NULL);
    return true;
}

static bool make(const sandbox_call *call)
{
    unsigned long mebibytes;
    if (!sandbox_input(call, "Snapshot"))
        return chosen_size(call, 1, &mebibytes) && add(call, DISK, mebibytes, NULL);
    const sandbox_thing *snapshot = sandbox_named(call, "Snapshot", SNAPSHOT);
    return snapshot && chosen_size(call, snapshot->disk.mebibytes, &mebibytes) &&
           add(call, DISK, mebibytes, snapshot);
}

static bool take_snapshot(const sandbox_call *call)
{
    const sandbox_thing *disk = sandbox_named(call, "Disk", DISK);
    return disk && add(call, SNAPSHOT, disk->disk.mebibytes, disk);
}

static bool erase_snapshot(const sandbox_call *call)
{
    return sandbox_erase(call, sandbox_named(call, "Id", SNAPSHOT));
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
    return sandbox_erase(call, unplugged_disk(call));
}

const sandbox_operation sandbox_disk_operations[] = {
    {"MakeDisk", make, .required = {"SizeMiB"}, .optional = {"Snapshot", "Label", "Token"}},
    {"GrowDisk", grow, .required = {"Id", "SizeMiB"}},
    {"PlugDisk", plug, .required = {"Id", "Server"}, .optional = {"Slot"}},
    {"UnplugDisk", unplug, .required = {"Id"}},
    {"EraseDisk", erase, .required = {"Id"}},
    {"TakeSnapshot", take_snapshot, .required = {"Disk"}, .optional = {"Label", "Token"}},
    {"EraseSnapshot", erase_snapshot, .required = {"Id"}},
    {0},
};
