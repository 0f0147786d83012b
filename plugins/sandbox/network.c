/* Segments, and the ports that join servers to them. */
#include "operations.h"

enum {
    SHORTEST_PREFIX = 8,
    LONGEST_PREFIX = 30
};

/* Also the offset of the range's broadcast address. */
static uint32_t host_mask(unsigned long prefix)
{
    return UINT32_MAX >> prefix;
}

static bool make_segment(const sandbox_call *call)
{
    sandbox_range range;
    if (!sandbox_block(call, "Range", SHORTEST_PREFIX, LONGEST_PREFIX, &range))
        return false;
    sandbox_thing *thing = sandbox_create(call, SEGMENT);
    if (thing)
        thing->segment = range;
    return thing;
}

static bool erase_segment(const sandbox_call *call)
{
    sandbox_thing *segment = sandbox_named(call, "Id", SEGMENT);
    if (!segment)
        return false;
    EACH_THING (each, call->cloud, PORT)
        if (each->port.segment == segment)
            return sandbox_refuse(call, IN_USE, "%s still has the port %s", segment->id, each->id);
    sandbox_remove(call->cloud, segment);
    return true;
}

static bool lowest_free_address(const sandbox_call *call, const sandbox_thing *segment,
                                uint32_t *address)
{
    /* Among one more address than there can be ports, one is free. */
    size_t candidates = call->cloud->capacity * PORT_SLOTS + 1;
    uint32_t first = segment->segment.base + 1;
    bool *taken = call->cloud->host->alloc(call->scope, candidates);
    EACH_THING (each, call->cloud, PORT)
        if (each->port.segment == segment && each->port.address - first < candidates)
            taken[each->port.address - first] = true;
    for (*address = first; taken[*address - first];)
        ++*address;
    return *address - segment->segment.base < host_mask(segment->segment.prefix) ||
           sandbox_refuse(call, OUT_OF_ROOM, "%s has no free address", segment->id);
}

static bool chosen_address(const sandbox_call *call, const sandbox_thing *segment,
                           uint32_t *address)
{
    const char *given = sandbox_input(call, "Address");
    if (!given)
        return lowest_free_address(call, segment, address);
    if (!sandbox_parse_address(given, address) || *address == segment->segment.base ||
        *address - segment->segment.base >= host_mask(segment->segment.prefix))
        return sandbox_refuse(call, BAD_VALUE, "%s is not a host address in the range of %s", given,
                              segment->id);
    EACH_THING (each, call->cloud, PORT)
        if (each->port.segment == segment && each->port.address == *address)
            return sandbox_refuse(call, IN_USE, "%s belongs to %s", given, each->id);
    return true;
}

static bool plug_port(const sandbox_call *call)
{
    uint32_t address;
    sandbox_thing *server = sandbox_named(call, "Server", SERVER);
    sandbox_thing *segment = server ? sandbox_named(call, "Segment", SEGMENT) : NULL;
    if (!segment || !sandbox_check_state(call, server, ON | OFF) ||
        !chosen_address(call, segment, &address))
        return false;
    unsigned index = 0;
    while (server->server.ports[index])
        if (++index == PORT_SLOTS)
            return sandbox_refuse(call, OUT_OF_ROOM, "%s has %d ports already", server->id,
                                  PORT_SLOTS);
    sandbox_thing *thing = sandbox_create(call, PORT);
    if (!thing)
        return false;
    thing->port.server = server;
    thing->port.segment = segment;
    thing->port.address = address;
    thing->port.index = index;
    server->server.ports[index] = thing;
    return true;
}

static bool unplug_port(const sandbox_call *call)
{
    sandbox_thing *thing = sandbox_named(call, "Id", PORT);
    if (!thing || !sandbox_check_state(call, thing->port.server, ON | OFF))
        return false;
    thing->port.server->server.ports[thing->port.index] = NULL;
    sandbox_remove(call->cloud, thing);
    return true;
}

const sandbox_operation sandbox_network_operations[] = {
    {"MakeSegment", make_segment, .required = {"Range"}, .optional = {"Label", "Token"}},
    {"EraseSegment", erase_segment, .required = {"Id"}},
    {"PlugPort", plug_port, .required = {"Server", "Segment"},
     .optional = {"Address", "Label", "Token"}},
    {"UnplugPort", unplug_port, .required = {"Id"}},
    {0},
};
