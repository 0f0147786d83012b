#include "enact/operation.h"

#include "base/clock.h"
#include "enact/answer.h"
#include "enact/loop.h"

#include <stdlib.h>

enum {
    MOST_OPEN_OPERATIONS = 2000,
    ID_BYTES = 10
};

static const char *random_id(dg_arena *arena)
{
    unsigned char bytes[ID_BYTES];
    arc4random_buf(bytes, sizeof bytes);
    dg_buffer id = {.arena = arena};
    for (size_t i = 0; i < sizeof bytes; i++)
        dg_appendf(&id, "%02x", bytes[i]);
    return dg_buffer_string(&id);
}

static void on_alarm(void *operation)
{
    dg_loop_resume(operation);
}

static void on_reply_due(void *context)
{
    dg_operation *operation = context;
    operation->overdue = true;
    dg_acknowledge_if_due(operation);
}

static void free_scratch(void *context)
{
    dg_operation *operation = context;
    dg_arena_free(operation->wave_arena);
    dg_arena_free(operation->sight_arena);
}

static void on_catalog(void *context, const dg_catalog *catalog, const dg_error *error)
{
    dg_operation *operation = context;
    if (error) {
        operation->failure = *error;
        dg_conclude(operation, NULL);
        return;
    }
    operation->catalog = catalog;
    operation->terms = dg_terms_over(operation->arena, catalog->terms);
    dg_loop_resume(operation);
}

static dg_operation *find_twin(const dg_site *site, const dg_user *user, const char *fingerprint)
{
    dg_operation *twin = TAILQ_FIRST(&site->operations);
    while (twin && !(twin->user == user && !twin->failure.cause && !twin->superseded &&
                     dg_same(twin->fingerprint, fingerprint)))
        twin = TAILQ_NEXT(twin, peers);
    return twin;
}

/* A client that has timed out sends its create again, with the id that it made up. The first may
 * have moved on to another provider. */
static bool join_twin(const dg_order *order, const char *fingerprint)
{
    DG_EACH (site, order->site->engine->sites) {
        dg_operation *twin = fingerprint ? find_twin(*site, order->user, fingerprint) : NULL;
        if (twin) {
            DG_PUSH(twin->arena, twin->clients, {order->answer, order->context});
            dg_acknowledge_if_due(twin);
            return true;
        }
    }
    return false;
}

static bool turn_away(const dg_order *order)
{
    if (order->site->operation_count < MOST_OPEN_OPERATIONS)
        return false;
    dg_error error;
    dg_fail(&error, DG_THROTTLED, "%s has %d operations open already", order->site->account->name,
            MOST_OPEN_OPERATIONS);
    order->answer(order->context, &(dg_answer){.error = &error, .traceless = true});
    return true;
}

void dg_operation_start(dg_arena *arena, const dg_order *order)
{
    dg_site *site = order->site;
    const dg_engine *engine = site->engine;
    const dg_request *request = order->request;
    bool repeatable = request->intent == DG_CREATE && request->id && !order->dry_run;
    const char *fingerprint = repeatable ? dg_request_fingerprint(arena, request) : NULL;
    if (join_twin(order, fingerprint) || turn_away(order)) {
        dg_arena_free(arena);
        return;
    }
    dg_engine_hold(site->engine, arena);
    dg_operation *operation = DG_NEW(arena, dg_operation);
    *operation = (dg_operation){.arena = arena,
                                .site = site,
                                .mapping = site->account->mapping,
                                .user = order->user,
                                .request = request,
                                .id = random_id(arena),
                                .fingerprint = fingerprint,
                                .dry_run = order->dry_run,
                                .deadline = dg_now() + engine->config->finish_within,
                                .alarm = dg_timer_new(arena, engine->loop, on_alarm, operation),
                                .remains.arena = arena};
    DG_PUSH(arena, operation->clients, {order->answer, order->context});
    dg_arena_defer(arena, free_scratch, operation);
    dg_after_delay(arena, engine->loop, engine->config->reply_within, on_reply_due, operation);
    TAILQ_INSERT_TAIL(&site->operations, operation, peers);
    site->operation_count++;
    dg_catalogs_get(site->catalogs, site->account, arena, on_catalog, operation);
}
