#include "front/target.h"

#include "front/tags.h"
#include "occi/value.h"

#include <ctype.h>

enum {
    LONGEST_PATH = 255
};

const char *dg_folder_of(dg_arena *arena, const char *path)
{
    return path[strlen(path) - 1] == '/' ? path : dg_concat(arena, path, "/", "");
}

static bool is_configured_image(const dg_visit *visit, const char *name)
{
    DG_EACH (provider, visit->user->providers) {
        const dg_site *site = dg_engine_site(visit->engine, visit->user, dg_text_of(*provider));
        for (size_t i = 0; site && i < site->account->config->images.count; i++)
            if (dg_same(site->account->config->images.items[i].name, name))
                return true;
    }
    return false;
}

/* Takes "SEGMENT/" off the front. */
static const char *take_segment(dg_arena *arena, const char **folder)
{
    dg_text segment = {*folder, strcspn(*folder, "/")};
    *folder += segment.size + (segment.data[segment.size] == '/');
    return dg_copy_text(arena, segment);
}

/* Below a base mixin's location: "IMAGE/", "PROVIDER/" or "PROVIDER/TEMPLATE/". */
static dg_target template_at(const dg_visit *visit, const dg_category *base, const char *rest)
{
    dg_arena *arena = visit->exchange->arena;
    const char *first = take_segment(arena, &rest);
    const char *second = take_segment(arena, &rest);
    const char *term = base->rendered.term;
    if (!*second && base->chosen_by == OCCI_OS_TEMPLATE && is_configured_image(visit, first))
        return (dg_target){DG_AT_MIXIN,
                           .mixin = dg_format(arena, DG_SCHEME_PREFIX "%s#%s", term, first)};
    if (*rest || !dg_strings_have(&visit->user->providers, first))
        return (dg_target){.type = DG_AT_UNBOUND};
    const char *id = dg_format(arena, DG_SCHEME_PREFIX "%s:%s#%s", first, term, second);
    return (dg_target){DG_AT_MIXIN, .mixin = *second ? id : base->id, .provider = first};
}

static dg_target mixin_at(const dg_visit *visit, const char *folder)
{
    dg_arena *arena = visit->exchange->arena;
    const char *rest = dg_after(folder, DG_PROVIDER_FOLDER);
    const char *provider = rest ? take_segment(arena, &rest) : NULL;
    if (provider && !*rest && dg_strings_have(&visit->user->providers, provider))
        return (dg_target){DG_AT_MIXIN,
                           .mixin = dg_concat(arena, DG_PROVIDER_SCHEME, provider, "")};
    DG_EACH (each, visit->engine->hub->categories) {
        const dg_category *mixin = *each;
        rest = mixin->rendered.class == DG_OCCI_MIXIN ? dg_after(folder, mixin->rendered.location)
                                                      : NULL;
        if (rest && !*rest)
            return (dg_target){DG_AT_MIXIN, .mixin = mixin->id};
        if (rest && mixin->chosen_by)
            return template_at(visit, mixin, rest);
    }
    return (dg_target){.type = DG_AT_UNBOUND};
}

static dg_target collection_at(const dg_visit *visit, const char *path)
{
    dg_arena *arena = visit->exchange->arena;
    const char *folder = dg_folder_of(arena, path);
    if (dg_same(folder, "/-/") || dg_same(folder, "/.well-known/org/ogf/occi/-/"))
        return (dg_target){.type = DG_AT_MODEL};
    dg_tags tags = dg_tags_of(visit);
    DG_EACH (tag, tags)
        if (dg_same(tag->location, folder))
            return (dg_target){DG_AT_TAG, .mixin = dg_type_id(arena, tag)};
    return mixin_at(visit, folder);
}

dg_target dg_target_at(const dg_visit *visit, const char *path)
{
    dg_text term = {path + 1, strcspn(path + 1, "/")};
    const dg_category *kind = dg_hub_kind(visit->engine->hub, term);
    const char *id = term.data + term.size + (term.data[term.size] == '/');
    if (kind && !*id)
        return (dg_target){DG_AT_KIND, .kind = kind};
    dg_handle chosen = dg_marked_at(visit->engine, visit->user, path, visit->exchange->arena);
    if (chosen.kind)
        return (dg_target){DG_AT_ENTITY, .kind = chosen.kind, .id = chosen.id, .chosen = true};
    if (kind && kind->initial_state && !strchr(id, '/'))
        return (dg_target){DG_AT_ENTITY, .kind = kind, .id = id};
    return collection_at(visit, path);
}

dg_handle dg_handle_at(const dg_visit *visit, const char *location)
{
    const char *path = dg_path_of(location);
    dg_target target = *path == '/' ? dg_target_at(visit, path) : (dg_target){0};
    const dg_site *site = target.id ? dg_visit_site_of(visit, target.id) : NULL;
    if (!site)
        return (dg_handle){0};
    /* Errors repeat the id, and another's alias would tell that the entity exists. */
    const dg_note *note = dg_overlay_find(site->overlay, target.kind, target.id);
    bool is_known = note && dg_user_owns(visit->user, site->account->config, note->row.owner);
    const char *id = is_known ? note->row.id : target.id;
    return (dg_handle){target.kind, dg_copy(visit->exchange->arena, id)};
}

bool dg_listed_handles(const dg_visit *visit, dg_handles *handles, dg_error *error)
{
    const dg_occi_message *message = &visit->message;
    if (message->members.count > message->locations.count)
        return dg_fail(error, DG_INVALID, "each entity in the list needs its kind and id");
    /* Such a request takes in the whole collection, which is never what an empty list means. */
    if (visit->exchange->body.size && !dg_visit_reads(visit) && !dg_visit_is(visit, "PUT") &&
        !message->locations.count && !message->categories.count && !message->attributes.count)
        return dg_fail(error, DG_INVALID,
                       "the body names nothing, and nothing was changed; a request for the whole "
                       "collection has no body");
    DG_EACH (location, message->locations) {
        dg_handle handle = dg_handle_at(visit, *location);
        if (!handle.kind)
            return dg_fail(error, DG_MISSING, "there is no entity at %s", dg_path_of(*location));
        if (!dg_handles_have(handles, handle))
            DG_PUSH(visit->exchange->arena, *handles, handle);
    }
    return true;
}

bool dg_path_check(const char *path, dg_error *error)
{
    static const char *const KEPT[] = {"/dragoman", "/ec2", "/mixin/provider"};
    if (strlen(path) > LONGEST_PATH)
        return dg_fail(error, DG_TOO_LARGE, "a path may have %d characters", LONGEST_PATH);
    bool plain = path[0] == '/' && path[1];
    for (const char *each = path + 1; plain && *each; each++)
        plain = isalnum((unsigned char)*each) || (each[-1] != '/' && strchr("/._-", *each));
    if (!plain)
        return dg_fail(error, DG_INVALID,
                       "each segment of the path %s must be a letter or digit, and then letters, "
                       "digits, dots, dashes or underscores",
                       path);
    for (size_t i = 0; i < DG_COUNT(KEPT); i++) {
        const char *rest = dg_after(path, KEPT[i]);
        if (rest && (!*rest || *rest == '/'))
            return dg_fail(error, DG_CONFLICT, "%s/ is the gateway's own", KEPT[i]);
    }
    return true;
}
