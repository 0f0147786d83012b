/* Loads plugins. A plugin is never unloaded. */
#ifndef DG_PROVIDER_LOADER_H
#define DG_PROVIDER_LOADER_H

#include "base/error.h"
#include "plugin.h"

typedef struct dg_plugin dg_plugin;

/* `name` is an installed plugin's, or with a slash a path from the file that names it, at `place`.
 * Refuses a missing file, a missing descriptor and another ABI, each in its own words. */
const dg_plugin *dg_plugin_load(const char *name, dg_place place, dg_error *error);

/* Whether the plugin reads this key of a provider's configuration. */
bool dg_plugin_claims(const dg_plugin *plugin, const char *setting);

const dg_plugin_descriptor *dg_plugin_entries(const dg_plugin *plugin);

#endif
