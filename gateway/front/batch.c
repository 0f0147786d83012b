#include "front/batch.h"

#include "front/routes.h"

enum {
    MOST_AT_ONCE = 50,
    LONGEST_HEADER = 2000 /* proxies have little room for a reply's headers */
};

typedef struct {
    dg_visit *visit;
    dg_wish wish;
    dg_handles entities, results;
    void (*done)(dg_visit *visit, dg_handles results);
    size_t started, answered, failed;
    bool starting;  /* answers that come meanwhile leave the rest to the loop that starts */
    dg_cause cause; /* of the first failure */
    dg_buffer failures, plans, operations;
} batch;

typedef struct {
    batch *whole;
    dg_handle entity;
} item;

static void reply(batch *self)
{
    dg_visit *visit = self->visit;
    if (self->operations.size)
        dg_reply_header(visit->exchange, DG_OPERATION_HEADER, dg_buffer_string(&self->operations));
    if (self->failed) {
        dg_error error;
        dg_fail(&error, self->cause, "%zu of %zu %s: %s", self->failed, self->entities.count,
                visit->dry_run ? "would fail" : "failed, and any others were done",
                dg_buffer_string(&self->failures));
        dg_reply_error(visit->exchange, &error);
    } else if (visit->dry_run) {
        dg_visit_reply_plan(visit, self->plans.size ? dg_buffer_string(&self->plans)
                                                    : "The collection is empty.\n");
    } else {
        self->done(visit, self->results);
    }
}

static void record(batch *self, dg_handle entity, const dg_answer *answer)
{
    const dg_visit *visit = self->visit;
    dg_arena *arena = visit->exchange->arena;
    const dg_site *site = dg_visit_site_of(visit, entity.id);
    const char *path = dg_marks_on(site, visit->user, entity, arena).path;
    path = path ? path : dg_concat(arena, entity.kind->rendered.location, entity.id, "");
    const dg_error *error = answer->error;
    if (answer->operation && self->operations.size < LONGEST_HEADER)
        dg_appendf(&self->operations, "%s%s", self->operations.size ? ", " : "", answer->operation);
    /* It may have gone with something deleted before it. */
    if (error && error->cause == DG_MISSING && self->wish.intent == DG_DELETE)
        return;
    if (error) {
        self->cause = self->failed++ ? self->cause : error->cause;
        dg_appendf(&self->failures, "%s%s: %s", self->failures.size ? "; " : "", path,
                   error->message);
    } else if (answer->plan) {
        dg_appendf(&self->plans, "Plan for %s:\n%s", path, answer->plan);
    } else {
        DG_PUSH(arena, self->results, {answer->entity.kind, dg_copy(arena, answer->entity.id)});
    }
}

static void proceed(batch *self);

static void on_answer(void *context, const dg_answer *answer)
{
    const item *each = context;
    batch *self = each->whole;
    record(self, each->entity, answer);
    self->answered++;
    if (!self->starting)
        proceed(self);
}

static bool may_start_next(const batch *self)
{
    const dg_handle *entities = self->entities.items;
    size_t next = self->started;
    size_t open = next - self->answered;
    return next < self->entities.count &&
           (!open || (open < MOST_AT_ONCE && entities[next].kind == entities[next - 1].kind));
}

static void proceed(batch *self)
{
    self->starting = true;
    while (may_start_next(self)) {
        item *next = DG_NEW(self->visit->exchange->arena, item);
        *next = (item){self, self->entities.items[self->started++]};
        dg_wish wish = self->wish;
        wish.entity = next->entity;
        dg_place_order(self->visit, dg_visit_site_of(self->visit, wish.entity.id), &wish, on_answer,
                       next);
    }
    self->starting = false;
    if (self->answered == self->entities.count)
        reply(self);
}

void dg_run_batch(dg_visit *visit, dg_wish wish, dg_handles entities,
                  void (*done)(dg_visit *visit, dg_handles results))
{
    dg_arena *arena = visit->exchange->arena;
    batch *self = DG_NEW(arena, batch);
    *self = (batch){.visit = visit,
                    .wish = wish,
                    .entities = entities,
                    .done = done,
                    .failures.arena = arena,
                    .plans.arena = arena,
                    .operations.arena = arena};
    proceed(self);
}
