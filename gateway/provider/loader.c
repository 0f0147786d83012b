#include "provider/loader.h"

#include "base/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

/* A plugin is its exported descriptor, so loading one twice costs nothing. */
struct dg_plugin {
    dg_plugin_descriptor descriptor;
};

static bool is_usable(const dg_plugin *plugin, const char *path, dg_place place, dg_error *error)
{
    if (!plugin)
        return dg_fail_at(error, place, "%s is not a plugin: it does not export dragoman_plugin",
                          path);
    const dg_plugin_descriptor *entries = &plugin->descriptor;
    if (entries->abi_major != DG_PLUGIN_ABI_MAJOR || entries->abi_minor > DG_PLUGIN_ABI_MINOR)
        return dg_fail_at(error, place,
                          "the plugin %s was built for ABI %u.%u, but this gateway has ABI %d.%d; "
                          "rebuild it against this gateway's plugin.h",
                          path, entries->abi_major, entries->abi_minor, DG_PLUGIN_ABI_MAJOR,
                          DG_PLUGIN_ABI_MINOR);
    if (!entries->open || !entries->begin)
        return dg_fail_at(error, place, "the plugin %s lacks its `open` or `begin` entry", path);
    return true;
}

static const dg_plugin *load_file(const char *path, dg_place place, dg_error *error)
{
    if (access(path, R_OK)) {
        dg_fail_at(error, place, "cannot find the plugin %s: %s", path, strerror(errno));
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        dg_fail_at(error, place, "cannot load the plugin: %s", dlerror());
        return NULL;
    }
    const dg_plugin *plugin = dlsym(library, "dragoman_plugin");
    if (is_usable(plugin, path, place, error))
        return plugin;
    dlclose(library);
    return NULL;
}

const dg_plugin *dg_plugin_load(const char *name, dg_place place, dg_error *error)
{
    dg_arena *arena = dg_arena_new();
    const char *path = strchr(name, '/') ? dg_path_beside(arena, place.file, name)
                                         : dg_format(arena, "%s/%s.so", dg_plugin_dir(), name);
    const dg_plugin *plugin = load_file(path, place, error);
    dg_arena_free(arena);
    return plugin;
}

bool dg_plugin_claims(const dg_plugin *plugin, const char *setting)
{
    for (const char *const *each = plugin->descriptor.settings; each && *each; each++)
        if (dg_same(*each, setting))
            return true;
    return false;
}

const dg_plugin_descriptor *dg_plugin_entries(const dg_plugin *plugin)
{
    return &plugin->descriptor;
}
