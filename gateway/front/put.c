#include "front/routes.h"

#include "base/table.h"
#include "enact/ids.h"
#include "enact/lookup.h"
#include "front/repeats.h"
#include "front/target.h"

/* A look at the entity that has a path, or the id at its end, already. */
typedef struct {
    dg_visit *visit;
    dg_handle holder;
} inquiry;

/* A new entity is at /KIND/ID too, wherever it is put, because clients rebuild that from its id. */
typedef struct {
    const char *keys[2];
    const char *idempotency_key;
} claim;

/* The paths at which entities are being made. An entity has its path by the time of the answer. */
static dg_table claimed;

static void release(void *context)
{
    const claim *self = context;
    for (size_t i = 0; i < DG_COUNT(self->keys); i++)
        dg_table_remove(&claimed, self->keys[i]);
    if (!claimed.count)
        dg_table_clear(&claimed, NULL);
}

static void create(dg_visit *visit, const char *usual_path)
{
    dg_exchange *exchange = visit->exchange;
    claim *self = DG_NEW(exchange->arena, claim);
    self->keys[0] = dg_concat(exchange->arena, visit->user->name, " ", exchange->path);
    self->keys[1] = dg_concat(exchange->arena, visit->user->name, " ", usual_path);
    self->idempotency_key = visit->key;
    const claim *earlier = dg_table_get(&claimed, self->keys[0]);
    earlier = earlier ? earlier : dg_table_get(&claimed, self->keys[1]);
    /* A repeat with the same key joins the first's operation. */
    if (earlier && !(visit->key && dg_same(visit->key, earlier->idempotency_key))) {
        dg_reply_text(exchange, 409, "%s is being made by another request", usual_path);
        return;
    }
    if (!earlier && !visit->dry_run) {
        for (size_t i = 0; i < DG_COUNT(self->keys); i++)
            dg_table_put(&claimed, self->keys[i], self);
        dg_arena_defer(exchange->arena, release, self);
    }
    dg_serve_create(visit, exchange->path);
}

static void claim_path(dg_visit *visit, bool holder_is_gone);

/* What was removed behind the gateway's back, or is no longer the user's, gives up its path. */
static void on_holder(void *context, const dg_view *view, const dg_error *error)
{
    const inquiry *self = context;
    dg_visit *visit = self->visit;
    dg_exchange *exchange = visit->exchange;
    if (error) {
        dg_reply_error(exchange, error);
        return;
    }
    dg_entity holder = dg_view_find(view, self->holder.kind, self->holder.id);
    if (!holder.node) {
        if (!visit->dry_run)
            dg_marks_put(view->site, visit->user, &(dg_marks){.of = self->holder});
        visit->target = dg_target_at(visit, exchange->path);
        claim_path(visit, visit->dry_run);
    } else if (visit->target.chosen) {
        dg_drop_repeated_attributes(visit, view, holder);
        dg_serve_change(visit, DG_REPLACE);
    } else {
        dg_reply_text(exchange, 409, "another %s has the id %s", self->holder.kind->rendered.term,
                      dg_last_segment(exchange->path));
    }
}

static void look_for_holder(dg_visit *visit, dg_handle holder)
{
    dg_arena *arena = visit->exchange->arena;
    inquiry *self = DG_NEW(arena, inquiry);
    *self = (inquiry){visit, holder};
    dg_look_up(&(dg_lookup){arena, dg_visit_site_of(visit, holder.id), visit->user, holder.kind,
                            holder.id, DG_NONE, on_holder, self});
}

static bool check_path(const dg_visit *visit, dg_error *error)
{
    const char *path = visit->exchange->path;
    if (dg_visit_site_of(visit, dg_last_segment(path)))
        return dg_fail(error, DG_CONFLICT, "%s has the form of a provider's id",
                       dg_last_segment(path));
    if (dg_after(dg_folder_of(visit->exchange->arena, path), DG_MIXIN_FOLDER))
        return dg_fail(error, DG_CONFLICT, DG_MIXIN_FOLDER " is for mixins");
    return dg_path_check(path, error);
}

static void claim_path(dg_visit *visit, bool holder_is_gone)
{
    dg_exchange *exchange = visit->exchange;
    dg_error error;
    if (!check_path(visit, &error)) {
        dg_reply_error(exchange, &error);
        return;
    }
    const dg_category *kind = dg_kind_to_create(visit);
    if (!kind)
        return;
    const char *usual_path =
        dg_concat(exchange->arena, kind->rendered.location, dg_last_segment(exchange->path), "");
    dg_handle holder = dg_marked_at(visit->engine, visit->user, usual_path, exchange->arena);
    if (holder.kind && !holder_is_gone)
        look_for_holder(visit, holder);
    else
        create(visit, usual_path);
}

void dg_serve_put(dg_visit *visit)
{
    const dg_target *target = &visit->target;
    if (target->chosen)
        look_for_holder(visit, (dg_handle){target->kind, target->id});
    else if (target->id && dg_visit_site_of(visit, target->id))
        dg_serve_change(visit, DG_REPLACE);
    else
        claim_path(visit, false);
}
