#include "cloud.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    ID_COUNT = 1 << 24,
    ID_STRIDE = 0x9E3779, /* odd, so every id comes up once before any recurs */
    OTHERS_PER_SERVER = 10
};

static const struct {
    const char *name, *prefix;
} KIND[KINDS] = {{"server", "srv"}, {"disk", "dsk"},     {"segment", "seg"},
                 {"port", "prt"},   {"address", "adr"},  {"firewall", "fwl"},
                 {"rule", "rul"},   {"snapshot", "snp"}, {"image", "img"}};

const char *sandbox_kind_name(sandbox_kind kind)
{
    return KIND[kind].name;
}

const char *sandbox_state_name(sandbox_state state)
{
    static const char *const BY_BIT[] = {"building", "on",      "halting", "off",
                                         "booting",  "pausing", "paused",  "erasing"};
    return BY_BIT[__builtin_ctz(state)];
}

static void *allocated(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

sandbox_thing *sandbox_add(sandbox_cloud *cloud, sandbox_kind kind)
{
    size_t count = 0;
    sandbox_thing **end = &cloud->things[kind];
    for (; *end; end = &(*end)->next)
        count++;
    if (count >= cloud->capacity * (kind == SERVER ? 1 : OTHERS_PER_SERVER) ||
        cloud->serials == ID_COUNT)
        return NULL;
    sandbox_thing *thing = *end = allocated(calloc(1, sizeof *thing));
    thing->kind = kind;
    thing->serial = ++cloud->serials;
    (void)snprintf(thing->id, sizeof thing->id, "%.3s-%06x", KIND[kind].prefix,
                   (cloud->id_offset + thing->serial * ID_STRIDE) % ID_COUNT);
    return thing;
}

sandbox_thing *sandbox_find(const sandbox_cloud *cloud, sandbox_kind kind, const char *id)
{
    EACH_THING (thing, cloud, kind)
        if (!strcmp(thing->id, id))
            return thing;
    return NULL;
}

void sandbox_remove(sandbox_cloud *cloud, sandbox_thing *thing)
{
    sandbox_thing **link = &cloud->things[thing->kind];
    while (*link != thing)
        link = &(*link)->next;
    *link = thing->next;
    free(thing->label);
    free(thing->token);
    free(thing->ssh_key);
    free(thing->origin);
    free(thing);
}

void sandbox_set_text(char **place, const char *text)
{
    free(*place);
    *place = text ? allocated(strdup(text)) : NULL;
}

static void settle(sandbox_cloud *cloud, sandbox_thing *thing)
{
    sandbox_state *state = &thing->server.state;
    if (*state == ERASING)
        sandbox_remove(cloud, thing);
    else if (*state == BUILDING || *state == BOOTING)
        *state = ON;
    else if (*state == HALTING)
        *state = OFF;
    else if (*state == PAUSING)
        *state = PAUSED;
}

void sandbox_catch_up(sandbox_cloud *cloud)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    cloud->now = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    for (sandbox_thing *thing = cloud->things[SERVER], *next; thing; thing = next) {
        next = thing->next;
        if (cloud->now - thing->server.since >= cloud->delay)
            settle(cloud, thing);
    }
}
