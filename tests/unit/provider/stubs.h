/* Loads the builds of stub_plugin.c. */
#ifndef DG_TESTS_STUBS_H
#define DG_TESTS_STUBS_H

#include "../scratch.h"
#include "base/file.h"
#include "provider/loader.h"

static inline const dg_plugin *load_stub(const char *name)
{
    const char *path = dg_format(arena, "%s/../tests/unit/provider/%s.so", dg_plugin_dir(), name);
    return dg_plugin_named(arena, path, (dg_place){"mapping.ttl", 7}, &error);
}

#endif
