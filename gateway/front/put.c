#include "front/routes.h"

#include "enact/ids.h"
#include "enact/lookup.h"
#include "front/path_claims.h"
#include "front/repeats.h"
#include "front/target.h"

/* A look at the entity that has a path, or the id at its end, already. */
typedef struct {
    dg_visit *visit;
    dg_handle holder;
} inquiry;

/* Another request may have made it while the path was being claimed. */
static void create(dg_visit *visit, const char *usual_path)
{
    dg_exchange *exchange = visit->exchange;
    visit->target = dg_target_at(visit, exchange->path);
    if (visit->target.chosen ||
        dg_marked_at(visit->engine, visit->user, usual_path, exchange->arena).kind)
        dg_serve_put(visit);
    else
        dg_serve_create(visit, exchange->path);
}

static void take_path(dg_visit *visit, bool holder_is_gone);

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
        take_path(visit, visit->dry_run);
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

static void take_path(dg_visit *visit, bool holder_is_gone)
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
    else if (visit->dry_run)
        dg_serve_create(visit, exchange->path);
    else
        dg_claim_paths(visit, usual_path, create);
}

void dg_serve_put(dg_visit *visit)
{
    const dg_target *target = &visit->target;
    if (target->chosen)
        look_for_holder(visit, (dg_handle){target->kind, target->id});
    else if (target->id && dg_visit_site_of(visit, target->id))
        dg_serve_change(visit, DG_REPLACE);
    else
        take_path(visit, false);
}
