#include "provider/loader.h"

#include "base/file.h"
#include "provider/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

struct dg_plugin {
    dg_plugin_descriptor descriptor; /* with zeros for what its version lacks */
    dg_plugin_pairs protocol;
    const char *const *settings; /* that the protocol adds, or NULL */
};

static bool is_usable(const dg_plugin_descriptor *entries, const char *path, dg_place place,
                      dg_error *error)
{
    if (!entries)
        return dg_fail_at(error, place, "%s is not a plugin: it does not export dragoman_plugin",
                          path);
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

static const dg_plugin_descriptor *load_file(const char *path, dg_place place, dg_error *error)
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
    const dg_plugin_descriptor *entries = dlsym(library, "dragoman_plugin");
    if (is_usable(entries, path, place, error))
        return entries;
    dlclose(library);
    return NULL;
}

dg_plugin *dg_plugin_named(dg_arena *arena, const char *name, dg_place place, dg_error *error)
{
    const char *path = strchr(name, '/') ? dg_path_beside(arena, place.file, name)
                                         : dg_format(arena, "%s/%s.so", dg_plugin_dir(), name);
    const dg_plugin_descriptor *entries = load_file(path, place, error);
    if (!entries)
        return NULL;
    dg_plugin *plugin = DG_NEW(arena, dg_plugin);
    memcpy(&plugin->descriptor, entries,
           entries->abi_minor < 2   ? offsetof(dg_plugin_descriptor, set_up)
           : entries->abi_minor < 3 ? offsetof(dg_plugin_descriptor, receive)
                                    : sizeof *entries);
    return plugin;
}

static bool read_protocol(dg_entry entry, dg_plugin_pairs *protocol, dg_error *error)
{
    const dg_terms *terms = dg_graph_terms(entry.document->graph);
    DG_VECTOR(dg_plugin_pair) words = {0};
    DG_EACH_MATCH (match, entry.document->graph, entry.node, DG_NONE, DG_NONE) {
        const char *name = dg_after(dg_spelling(terms, match.triple.predicate), DG_NAMESPACE);
        if (!name || dg_kind_of(terms, match.triple.object) != DG_STRING)
            return dg_fail_at(error, dg_turtle_place(entry.document, match.triple),
                              "dg:protocol takes words of dg:, each with a string");
        DG_PUSH(entry.arena, words,
                {dg_concat(entry.arena, "dg:", name, ""), dg_spelling(terms, match.triple.object)});
    }
    *protocol = (dg_plugin_pairs){words.items, words.count};
    return true;
}

static bool set_up(dg_plugin *plugin, dg_entry mapping, dg_error *error)
{
    dg_entry protocol = {mapping.arena, mapping.document, dg_entry_term(mapping, "protocol")};
    dg_place place = dg_entry_place(mapping, "protocol");
    if (!plugin->descriptor.set_up)
        return !protocol.node || dg_fail_at(error, place, "this plugin takes no dg:protocol");
    if (protocol.node && !read_protocol(protocol, &plugin->protocol, error))
        return false;
    dg_plugin_refusal refusal = {.message = "the plugin refuses this dg:protocol"};
    plugin->settings =
        plugin->descriptor.set_up(&dg_host, dg_scope_of(mapping.arena), plugin->protocol, &refusal);
    if (plugin->settings)
        return true;
    const char *word = refusal.setting ? dg_after(refusal.setting, "dg:") : NULL;
    return dg_fail_at(error, word && protocol.node ? dg_entry_place(protocol, word) : place, "%s",
                      refusal.message);
}

const dg_plugin *dg_plugin_of(dg_entry mapping, dg_error *error)
{
    dg_plugin *plugin = dg_plugin_named(mapping.arena, dg_entry_text(mapping, "plugin"),
                                        dg_entry_place(mapping, "plugin"), error);
    return plugin && set_up(plugin, mapping, error) ? plugin : NULL;
}

const dg_plugin *dg_plugin_behind(dg_arena *arena, const dg_plugin *plugin,
                                  const dg_plugin_descriptor *entries)
{
    dg_plugin *copy = dg_duplicate(arena, plugin, sizeof *plugin);
    copy->descriptor = *entries;
    return copy;
}

static bool is_listed(const char *const *names, const char *name)
{
    for (; names && *names; names++)
        if (dg_same(*names, name))
            return true;
    return false;
}

bool dg_plugin_claims(const dg_plugin *plugin, const char *setting)
{
    return is_listed(plugin->descriptor.settings, setting) || is_listed(plugin->settings, setting);
}

dg_plugin_pairs dg_plugin_protocol(const dg_plugin *plugin)
{
    return plugin->protocol;
}

const dg_plugin_descriptor *dg_plugin_entries(const dg_plugin *plugin)
{
    return &plugin->descriptor;
}
