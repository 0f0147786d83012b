#include "front/path_claims.h"

#include "enact/ids.h"
#include "enact/work.h"

/* No operation has this id, so the claims of a gateway that has died go with it. */
static const char NO_OPERATION[] = "path";

typedef struct {
    dg_visit *visit;
    const char *usual_path;
    void (*claimed)(dg_visit *visit, const char *usual_path);
    size_t unsettled;
    bool has_rival;
    dg_error failure;
} claimant;

typedef struct {
    claimant *whole;
    dg_store *store;
    const char *key;
} claim;

static void release(void *context)
{
    const claim *self = context;
    dg_store_put_claim(self->store, self->key, NULL);
    dg_store_commit(self->store, NULL, NULL);
}

/* A create whose gateway has died has lost its claims, and has no path until it has an id. */
static bool is_resumed_at(const dg_operation *operation, const claimant *whole)
{
    const dg_visit *visit = whole->visit;
    const dg_request *request = operation->request;
    if (!request->path || operation->dry_run || operation->entity_id || operation->outcome ||
        !dg_same(operation->user->name, visit->user->name))
        return false;
    return dg_same(request->path, visit->exchange->path) ||
           dg_same(dg_after(whole->usual_path, request->entity.kind->rendered.location),
                   dg_last_segment(request->path));
}

static bool has_resumed_rival(const claimant *whole)
{
    DG_EACH (site, whole->visit->engine->sites)
        for (const dg_operation *each = TAILQ_FIRST(&(*site)->operations); each;
             each = TAILQ_NEXT(each, peers))
            if (is_resumed_at(each, whole))
                return true;
    return false;
}

static void on_settled(void *context, const char *rivals_key, const dg_error *error)
{
    claim *self = context;
    claimant *whole = self->whole;
    dg_visit *visit = whole->visit;
    if (error)
        whole->failure = *error;
    else if (!rivals_key)
        dg_arena_defer(visit->exchange->arena, release, self);
    else if (!dg_same(rivals_key, visit->key))
        whole->has_rival = true;
    if (--whole->unsettled)
        return;
    if (whole->failure.cause)
        dg_reply_error(visit->exchange, &whole->failure);
    else if (whole->has_rival || (!visit->key && has_resumed_rival(whole)))
        dg_reply_text(visit->exchange, 409, "%s is being made by another request",
                      whole->usual_path);
    else
        whole->claimed(visit, whole->usual_path);
}

static void stake(claimant *whole, const char *path)
{
    const dg_visit *visit = whole->visit;
    dg_arena *arena = visit->exchange->arena;
    claim *self = DG_NEW(arena, claim);
    *self = (claim){whole, visit->engine->store, dg_concat(arena, visit->user->name, " ", path)};
    whole->unsettled++;
    dg_store_claim(self->store, self->key, NO_OPERATION, visit->key ? visit->key : "", on_settled,
                   self);
}

/* Both claims go into one transaction, so two rivals never win one each. */
void dg_claim_paths(dg_visit *visit, const char *usual_path,
                    void (*claimed)(dg_visit *visit, const char *usual_path))
{
    claimant *self = DG_NEW(visit->exchange->arena, claimant);
    *self = (claimant){.visit = visit, .usual_path = usual_path, .claimed = claimed};
    stake(self, usual_path);
    if (!dg_same(usual_path, visit->exchange->path))
        stake(self, visit->exchange->path);
}
