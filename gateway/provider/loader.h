/* Loads plugins. A library is never unloaded. */
#ifndef DG_PROVIDER_LOADER_H
#define DG_PROVIDER_LOADER_H

#include "graph/entry.h"
#include "plugin.h"

typedef struct dg_plugin dg_plugin;

/* `name` is an installed plugin's, or with a slash a path from the file that names it, at `place`.
 * Refuses a missing file, a missing descriptor and another ABI, each in its own words. */
dg_plugin *dg_plugin_named(dg_arena *arena, const char *name, dg_place place, dg_error *error);

/* The dg:plugin of a dg:Mapping, set up by its dg:protocol, in the entry's arena. */
const dg_plugin *dg_plugin_of(dg_entry mapping, dg_error *error);

/* The same plugin behind other entry points, which stand between it and the network. */
const dg_plugin *dg_plugin_behind(dg_arena *arena, const dg_plugin *plugin,
                                  const dg_plugin_descriptor *entries);

/* Whether the plugin reads this key of a provider's configuration. */
bool dg_plugin_claims(const dg_plugin *plugin, const char *setting);

dg_plugin_pairs dg_plugin_protocol(const dg_plugin *plugin);
const dg_plugin_descriptor *dg_plugin_entries(const dg_plugin *plugin);

#endif
