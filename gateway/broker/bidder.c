#include "broker/bidder.h"

#include "base/clock.h"
#include "broker/tender.h"

enum {
    MOST_REMEMBERED = 10000 /* bids, and as many calls */
};

static const double ROUNDING = 1e-9;

/* A bid or a call, which is in its table for as long as its arena lasts. */
typedef struct {
    dg_arena *arena;
    dg_table *table;
    const char *id;
    const char *user;
    json_t *terms;
    dg_draft wanted;
} entry;

static void strike(void *object)
{
    const entry *self = object;
    dg_table_remove(self->table, self->id);
}

static void expire(void *context)
{
    dg_arena_free(((entry *)context)->arena);
}

/* With no id it gets a new one. NULL if the table is full. */
static entry *remember(dg_core *core, dg_table *table, const char *id, double seconds)
{
    if (table->count >= MOST_REMEMBERED)
        return NULL;
    dg_arena *arena = dg_bidding_arena(core);
    entry *self = DG_NEW(arena, entry);
    *self = (entry){
        .arena = arena, .table = table, .id = id ? dg_copy(arena, id) : dg_bidding_id(arena)};
    dg_table_put(table, self->id, self);
    dg_arena_defer(arena, strike, self);
    dg_after_delay(arena, core->loop, seconds, expire, self);
    return self;
}

bool dg_call_may_go_on(dg_engine *engine, const char *call, double within)
{
    dg_table *calls = &dg_floor_of(engine->core)->calls;
    DG_EACH (site, engine->sites)
        if (dg_may_bid(*site))
            return !dg_table_get(calls, call) && remember(engine->core, calls, call, within);
    return true;
}

static void add_missing_values(dg_arena *arena, dg_draft *draft, const dg_draft *from)
{
    DG_EACH (given, from->values)
        if (!dg_draft_value(draft, given->attribute->property))
            DG_PUSH(arena, draft->values,
                    {given->attribute, dg_copy(arena, given->text), given->end});
}

const char *dg_bid_open(const dg_user *user, const dg_request *request, const dg_offer *offer)
{
    const dg_engine *engine = offer->site->engine;
    entry *self = remember(engine->core, &dg_floor_of(engine->core)->bids, NULL,
                           engine->config->market.bid_lifetime);
    if (!self)
        return NULL;
    self->user = dg_copy(self->arena, user->name);
    self->terms = dg_json_keep(self->arena, dg_bid_to_json(offer));
    self->wanted.kind = request->entity.kind;
    add_missing_values(self->arena, &self->wanted, &request->entity);
    return self->id;
}

static entry *bid_of(dg_core *core, const dg_user *user, const char *id)
{
    entry *bid = dg_table_get(&dg_floor_of(core)->bids, id);
    return bid && dg_same(bid->user, user->name) ? bid : NULL;
}

bool dg_bid_close(dg_core *core, const dg_user *user, const char *id)
{
    entry *bid = bid_of(core, user, id);
    if (!bid)
        return false;
    expire(bid);
    return true;
}

const dg_promise *dg_bid_redeem(dg_arena *arena, dg_core *core, const dg_user *user, const char *id,
                                const dg_request *create, dg_error *error)
{
    entry *bid = bid_of(core, user, id);
    if (!bid || bid->wanted.kind != create->entity.kind) {
        dg_fail(error, DG_UNAVAILABLE,
                "that bid is not open: it has expired, or has been answered");
        return NULL;
    }
    dg_request *whole = dg_duplicate(arena, create, sizeof *create);
    whole->entity = (dg_draft){.kind = create->entity.kind};
    add_missing_values(arena, &whole->entity, &create->entity);
    add_missing_values(arena, &whole->entity, &bid->wanted);
    dg_promise *promise = DG_NEW(arena, dg_promise);
    promise->request = whole;
    dg_bid_from_json(arena, bid->terms, &promise->terms);
    expire(bid);
    return promise;
}

bool dg_keeps_promise(const dg_promise *promise, const dg_offer *offer)
{
    const dg_offer *terms = &promise->terms;
    const dg_price *price = &terms->price;
    bool is_no_dearer = !price->currency || (dg_same(offer->price.currency, price->currency) &&
                                             offer->price.hourly <= price->hourly + ROUNDING);
    return is_no_dearer && (terms->billed || !offer->billed) &&
           (!terms->region || dg_same(offer->region, terms->region)) &&
           (!terms->architecture || dg_same(offer->architecture, terms->architecture)) &&
           offer->cores >= terms->cores && offer->memory >= terms->memory &&
           offer->gpus >= terms->gpus;
}
