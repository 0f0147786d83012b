#include "front/order.h"

#include "broker/bidding.h"
#include "broker/broker.h"

dg_request *dg_request_for(const dg_visit *visit, const dg_wish *wish, dg_arena *arena,
                           dg_error *error)
{
    dg_request *request = DG_NEW(arena, dg_request);
    *request = (dg_request){.intent = wish->intent,
                            .id = dg_copy(arena, wish->entity.id),
                            .entity.kind = wish->entity.kind,
                            .action = wish->action,
                            .path = dg_copy(arena, wish->path)};
    bool filled = wish->intent == DG_DELETE ||
                  dg_request_fill(arena, visit->engine->hub, wish->message, request, error);
    return filled ? request : NULL;
}

/* Each operation gets a request of its own, since it may outlive the exchange. */
void dg_place_order(const dg_visit *visit, dg_site *site, const dg_wish *wish,
                    void (*answer)(void *context, const dg_answer *answer), void *context)
{
    dg_arena *arena = dg_arena_new();
    dg_error unused;
    dg_broker_order(
        visit->engine, arena,
        &(dg_order){.site = site,
                    .user = visit->user,
                    .request = dg_request_for(visit, wish, arena, &unused),
                    .dry_run = visit->dry_run,
                    .answer = answer,
                    .context = context,
                    .key = visit->key,
                    .accepts = dg_copy(arena, dg_exchange_header(visit->exchange, DG_BID_HEADER))});
}
