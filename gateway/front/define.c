#include "front/routes.h"

#include "front/tags.h"
#include "front/target.h"
#include "occi/value.h"

#include <ctype.h>

enum {
    LONGEST_FIELD = 255
};

/* The definitions that a request would leave its user with. */
typedef struct {
    dg_visit *visit;
    dg_tags tags;
    dg_strings named; /* type identifiers */
} revision;

/* Some clients lose the whole model over any other term. */
static bool is_term(const char *term)
{
    return isalnum((unsigned char)*term) &&
           !term[strspn(term, "abcdefghijklmnopqrstuvwxyz0123456789_-")];
}

static bool is_scheme(const char *scheme)
{
    const char *each = scheme;
    while (isalnum((unsigned char)*each) || (*each && strchr(":/._-~%+@", *each)))
        each++;
    return isalpha((unsigned char)*scheme) && strchr(scheme, ':') && dg_same(each, "#");
}

static bool is_reserved(const dg_visit *visit, const dg_occi_category *mixin, const char *id)
{
    return dg_after(mixin->scheme, "http://schemas.ogf.org/occi/") ||
           dg_after(mixin->scheme, DG_SCHEME_PREFIX) || dg_hub_find(visit->engine->hub, id);
}

static bool check_name(const dg_visit *visit, const dg_occi_category *mixin, const char *id,
                       dg_error *error)
{
    if (mixin->class != DG_OCCI_MIXIN && mixin->class != DG_OCCI_UNSTATED)
        return dg_fail(error, DG_INVALID, "a user defines only mixins, and %s is of the class %s",
                       mixin->term, dg_occi_class_name(mixin->class));
    return !is_reserved(visit, mixin, id) ||
           dg_fail(error, DG_FORBIDDEN, "%s is not for a user to define or remove", id);
}

static bool check_definition(const dg_visit *visit, const dg_occi_category *mixin, const char *id,
                             dg_error *error)
{
    if (strlen(id) > LONGEST_FIELD || (mixin->title && strlen(mixin->title) > LONGEST_FIELD))
        return dg_fail(error, DG_TOO_LARGE,
                       "a mixin's scheme and term may have %d bytes, and so may its title",
                       LONGEST_FIELD);
    if (!is_term(mixin->term))
        return dg_fail(error, DG_INVALID, "the term %s must fit [a-z0-9][a-z0-9_-]*", mixin->term);
    if (!is_scheme(mixin->scheme))
        return dg_fail(error, DG_INVALID, "the scheme %s must be a plain URI that ends in #",
                       mixin->scheme);
    if (mixin->attributes.count || mixin->actions.count)
        return dg_fail(error, DG_INVALID, "a user's mixin has no attributes or actions, and %s has",
                       mixin->term);
    DG_EACH (kind_id, mixin->applies) {
        const dg_category *kind = dg_hub_find(visit->engine->hub, *kind_id);
        if (!kind || kind->rendered.class != DG_OCCI_KIND)
            return dg_fail(error, DG_MISSING, "there is no kind %s", *kind_id);
    }
    return dg_path_check(mixin->location, error);
}

static bool check_vacant(const revision *self, const char *location, dg_error *error)
{
    bool taken = dg_target_at(self->visit, location).type != DG_AT_UNBOUND ||
                 dg_same(location, DG_MIXIN_FOLDER);
    DG_EACH (tag, self->tags)
        taken = taken || dg_same(tag->location, location);
    return !taken || dg_fail(error, DG_CONFLICT, "the location %s is taken", location);
}

/* A client fails on a model in which a mixin depends on one that is not there. */
static const char *known_dependency(const revision *self, const char *id)
{
    const dg_category *category = id ? dg_hub_find(self->visit->engine->hub, id) : NULL;
    bool known =
        category ? category->rendered.class == DG_OCCI_MIXIN : id && dg_tag_find(&self->tags, id);
    return known ? id : NULL;
}

/* The same mixin at the same location may be defined again, and then has its new title. */
static bool define(revision *self, dg_occi_category mixin, const char *id, dg_error *error)
{
    dg_arena *arena = self->visit->exchange->arena;
    const char *path = mixin.location ? dg_path_of(mixin.location) : "";
    mixin.location = dg_folder_of(arena, *path ? path : dg_concat(arena, "/", mixin.term, ""));
    mixin.rel = dg_same(mixin.rel, id) ? NULL : known_dependency(self, mixin.rel);
    if (!check_definition(self->visit, &mixin, id, error))
        return false;
    const dg_occi_category *old = dg_tag_find(&self->tags, id);
    if (old && (!dg_same(old->location, mixin.location) || !dg_same(old->rel, mixin.rel)))
        return dg_fail(error, DG_CONFLICT, "%s is defined already, at %s", id, old->location);
    if (old) {
        self->tags.items[old - self->tags.items] = mixin;
        return true;
    }
    if (self->tags.count == DG_MOST_TAGS)
        return dg_fail(error, DG_TOO_LARGE, "a user may define %d mixins", DG_MOST_TAGS);
    if (!check_vacant(self, mixin.location, error))
        return false;
    DG_PUSH(arena, self->tags, mixin);
    return true;
}

static bool undefine(revision *self, const char *id, dg_error *error)
{
    const dg_occi_category *old = dg_tag_find(&self->tags, id);
    if (!old)
        return dg_fail(error, DG_MISSING, "there is no category %s", id);
    dg_tags kept = {0};
    DG_EACH (tag, self->tags) {
        if (dg_same(tag->rel, id))
            tag->rel = NULL;
        if (tag != old)
            DG_PUSH(self->visit->exchange->arena, kept, *tag);
    }
    self->tags = kept;
    return true;
}

static bool revise(revision *self, bool defining, dg_error *error)
{
    const dg_visit *visit = self->visit;
    dg_arena *arena = visit->exchange->arena;
    if (!visit->message.categories.count || visit->message.attributes.count || visit->action)
        return dg_fail(error, DG_INVALID, "%s %s takes the categories of mixins, and nothing else",
                       visit->exchange->method, visit->exchange->path);
    DG_EACH (mixin, visit->message.categories) {
        const char *id = dg_type_id(arena, mixin);
        if (!check_name(visit, mixin, id, error) ||
            !(defining ? define(self, *mixin, id, error) : undefine(self, id, error)))
            return false;
        DG_PUSH(arena, self->named, id);
    }
    return true;
}

static void on_stored(void *context, const dg_error *error)
{
    const revision *self = context;
    dg_visit *visit = self->visit;
    if (error) {
        dg_reply_error(visit->exchange, error);
        return;
    }
    bool defining = dg_visit_is(visit, "POST");
    DG_EACH (id, self->named) {
        dg_handles tagged = defining ? (dg_handles){0} : dg_tagged(visit, *id);
        DG_EACH (entity, tagged)
            dg_tag_entity(visit, *entity, *id, false);
        dg_visit_audit(visit, defining ? "define mixin" : "remove mixin", *id);
    }
    dg_visit_reply(visit, 200, &(dg_occi_message){0});
}

void dg_serve_definitions(dg_visit *visit)
{
    revision *self = DG_NEW(visit->exchange->arena, revision);
    *self = (revision){.visit = visit, .tags = dg_tags_of(visit)};
    dg_error error;
    if (!revise(self, dg_visit_is(visit, "POST"), &error)) {
        dg_reply_error(visit->exchange, &error);
    } else if (visit->dry_run) {
        dg_visit_reply_plan(visit, "Only the user's own mixins change.\n");
    } else {
        dg_tags_put(visit, &self->tags);
        dg_store_commit(visit->engine->store, on_stored, self);
    }
}
