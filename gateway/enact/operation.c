#include "enact/operation.h"

#include "base/clock.h"
#include "enact/answer.h"
#include "enact/ending.h"
#include "enact/loop.h"
#include "enact/oversight.h"
#include "enact/repeat.h"
#include "enact/steward.h"

#include <nettle/base16.h>
#include <stdlib.h>

enum {
    MOST_OPEN_OPERATIONS = 2000,
    ID_BYTES = 10,
    MOMENTS_PER_SECOND = 64,
    IDS_PER_DRAW = 24 /* since each draw of randomness is a system call */
};

/* Those of one moment begin alike, and so share pages of the journal's index. */
static const char *random_id(dg_arena *arena)
{
    static unsigned char stock[IDS_PER_DRAW][ID_BYTES];
    static size_t left;
    if (!left) {
        arc4random_buf(stock, sizeof stock);
        left = IDS_PER_DRAW;
    }
    unsigned char *bytes = stock[--left];
    unsigned long moment = (unsigned long)(dg_now() * MOMENTS_PER_SECOND);
    bytes[0] = (unsigned char)(moment >> 8);
    bytes[1] = (unsigned char)moment;
    char *id = dg_alloc(arena, BASE16_ENCODE_LENGTH(sizeof *stock) + 1);
    base16_encode_update(id, sizeof *stock, bytes);
    return id;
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

dg_operation *dg_operation_new(dg_arena *arena, dg_site *site, const char *id)
{
    dg_engine *engine = site->engine;
    dg_engine_hold(engine, arena);
    dg_operation *operation = DG_NEW(arena, dg_operation);
    operation->arena = operation->remains.arena = arena;
    operation->site = site;
    operation->mapping = site->account->mapping;
    operation->id = id;
    operation->alarm = dg_timer_new(arena, engine->loop, on_alarm, operation);
    dg_arena_defer(arena, free_scratch, operation);
    TAILQ_INSERT_TAIL(&site->operations, operation, peers);
    site->operation_count++;
    if (engine->core->steward)
        dg_table_put(&engine->core->steward->awake, id, operation);
    return operation;
}

void dg_operation_free(dg_operation *operation)
{
    dg_site *site = operation->site;
    dg_steward *steward = site->engine->core->steward;
    if (steward && !operation->deposed)
        dg_table_remove(&steward->awake, operation->id);
    dg_unlist_twin(operation);
    dg_watch_cancel(&operation->watch);
    TAILQ_REMOVE(&site->operations, operation, peers);
    site->operation_count--;
    dg_arena_free(operation->arena);
}

static bool may_begin(const dg_operation *operation, dg_error *error)
{
    const char *provider = operation->site->account->name;
    if (operation->site->operation_count > MOST_OPEN_OPERATIONS)
        return dg_fail(error, DG_THROTTLED, "%s has %d operations open already", provider,
                       MOST_OPEN_OPERATIONS);
    if (operation->dry_run)
        return true;
    const json_t *freeze = dg_freeze_of(dg_store_of(operation), provider);
    const char *reason = dg_json_string(freeze, "reason");
    if (freeze)
        return dg_fail(error, DG_UNAVAILABLE, "%s is frozen, and takes no change%s%s", provider,
                       reason ? ": " : "", reason ? reason : "");
    return dg_store_is_writable(dg_store_of(operation), error);
}

static void begin(dg_arena *arena, const dg_order *order, const char *id, const char *claim)
{
    const char *twin_key = dg_twin_key(arena, order);
    if (!claim && dg_join_twin(order, twin_key)) {
        dg_arena_free(arena);
        return;
    }
    const dg_engine *engine = order->site->engine;
    dg_operation *operation = dg_operation_new(arena, order->site, id);
    operation->user = dg_user_copy(arena, order->user);
    operation->request = order->request;
    operation->dry_run = order->dry_run;
    operation->choice = order->choice;
    operation->claim = claim;
    operation->twin_key = twin_key;
    operation->deadline = dg_now() + engine->config->finish_within;
    DG_PUSH(arena, operation->clients, {order->answer, order->context});
    if (!may_begin(operation, &operation->failure)) {
        dg_conclude(operation, NULL);
        return;
    }
    if (order->witness)
        order->witness(order->witness_context, id);
    dg_list_twin(operation);
    dg_after_delay(arena, engine->loop, engine->config->reply_within, on_reply_due, operation);
    if (engine->overseer)
        engine->overseer->admit(operation, order);
    else
        dg_loop_resume(operation);
}

void dg_operation_start(dg_arena *arena, const dg_order *order)
{
    if (order->key && !order->dry_run)
        dg_begin_once(arena, order, random_id(arena), begin);
    else
        begin(arena, order, random_id(arena), NULL);
}
