/* The market: an engine's policies and price lists, and each of its sites' stock of offers. */
#ifndef DG_BROKER_MARKET_H
#define DG_BROKER_MARKET_H

#include "broker/policy.h"
#include "broker/price_list.h"
#include "enact/engine.h"

typedef struct {
    const dg_policy *policy;
    const dg_policy_use *use;
} dg_judge;

/* The policies that decide for someone, in their order: matching, the user's, the gateway's. */
typedef struct {
    DG_VECTOR(dg_judge) judges;
    size_t index; /* among its market's */
} dg_bench;

typedef struct {
    const dg_price_list *prices; /* or NULL */
    struct dg_stock *stock;      /* of the catalog that was last used, or NULL */
    dg_arena *stock_arena;
} dg_stall;

typedef struct dg_market {
    const dg_terms *terms;
    DG_VECTOR(const dg_policy *) policies; /* the first does the matching */
    dg_bench usual;
    dg_table benches; /* by user, for those with policies of their own */
    dg_table stalls;  /* by the account's key */
} dg_market;

/* Reads the files. It lasts as long as the engine. */
dg_market *dg_market_open(const dg_engine *engine, dg_error *error);

const dg_bench *dg_bench_for(const dg_market *market, const dg_user *user);

static inline dg_stall *dg_stall_of(const dg_site *site)
{
    return dg_table_get(&site->engine->market->stalls, site->account->key);
}

/* The region that an account's settings give, or NULL. */
const char *dg_configured_region(const dg_provider_config *account);

#endif
