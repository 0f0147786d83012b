#include "provider/service.h"

#include "base/file.h"
#include "import/description.h"
#include "import/excerpt.h"

#include <unistd.h>

/* An installed description is in the folder of its format. */
static const char *path_of(dg_entry mapping, const char *name)
{
    if (strchr(name, '/'))
        return dg_path_beside(mapping.arena, mapping.document->path, name);
    const char *ending = strrchr(name, '.');
    const char *folder = dg_same(ending, ".wsdl")   ? "/wsdl/"
                         : dg_same(ending, ".wadl") ? "/wadl/"
                                                    : "/openapi/";
    return dg_concat(mapping.arena, dg_data_dir(), folder, name);
}

static const dg_description *read_description(dg_entry mapping, dg_error *error)
{
    dg_place place = dg_entry_place(mapping, "description");
    dg_strings paths = dg_entry_texts(mapping, "description");
    if (!paths.count) {
        dg_fail_at(error, place, "dg:description is missing");
        return NULL;
    }
    DG_EACH (path, paths) {
        *path = path_of(mapping, *path);
        if (access(*path, F_OK)) {
            dg_fail_at(error, place, "there is no description %s", *path);
            return NULL;
        }
    }
    const char *root = dg_entry_text(mapping, "root");
    if (root)
        root = dg_path_beside(mapping.arena, mapping.document->path, root);
    return dg_description_read(mapping.arena, &paths, root, error);
}

/* An unknown name keeps them all, so that its error can tell which was meant. */
static const dg_service *excerpt_of(dg_arena *arena, const dg_service *service,
                                    const dg_strings *calls)
{
    DG_EACH (call, *calls)
        if (!dg_service_find(service, *call))
            return dg_service_excerpt(arena, service, NULL);
    return dg_service_excerpt(arena, service, calls);
}

const dg_service *dg_service_of(dg_arena *arena, dg_entry mapping, const dg_entries *callers,
                                dg_error *error)
{
    dg_arena *scratch = mapping.arena = dg_arena_new();
    dg_strings calls = {0};
    DG_EACH (entry, *callers) {
        const char *call = dg_entry_text(*entry, "call");
        DG_PUSH(scratch, calls, call ? call : dg_entry_name(*entry));
    }
    const dg_description *description = read_description(mapping, error);
    const dg_service *service =
        description ? excerpt_of(arena, &description->service, &calls) : NULL;
    dg_arena_free(scratch);
    return service;
}
