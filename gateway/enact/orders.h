/* What one gateway tells all: something for an open operation to do, wherever it is held; that a
 * provider is frozen; that paused recovery is to go on. The caller commits to learn whether the
 * others will hear. */
#ifndef DG_ENACT_ORDERS_H
#define DG_ENACT_ORDERS_H

#include "store/operations.h"
#include "store/records.h"

/* In the order in which they are obeyed. */
typedef enum {
    DG_ABANDON,
    DG_CANCEL,
    DG_RETRY,
    DG_ANSWER,    /* a repeat of its request is waiting */
    DG_SUPERSEDE, /* a delete of its entity is */
    DG_OVERTAKE,  /* a forced form of its action is */
    DG_BIDDINGS
} dg_bidding;

extern const char *const DG_BIDDING_NAMES[DG_BIDDINGS];

/* `by` is who bids it; for the last two, what the waiting operation is after. */
void dg_tell(dg_store *store, const char *operation, dg_bidding bidding, const char *by);

/* Who has bidden this, or NULL. Valid until it is forgotten. */
const char *dg_bidder(dg_store *store, const char *operation, dg_bidding bidding);
void dg_forget_bidding(dg_store *store, const char *operation, dg_bidding bidding);

/* An order may come as its operation ends, and nobody then obeys it. This forgets those of at least
 * this age that are for none of the open ones. */
bool dg_any_orders(dg_store *store);
void dg_forget_vain_orders(dg_store *store, const dg_operation_rows *open, double age);

void dg_tell_all_to_resume(dg_store *store);

/* `heard` gets the id of an operation that is told something, or NULL for "resume". */
typedef struct {
    void (*heard)(void *context, const char *operation);
    void *context;
} dg_hearer;

/* The hearer must last until it is replaced; NULL is none. */
void dg_listen_for_orders(dg_store *store, dg_hearer *hearer);

/* {"by": NAME, "reason": TEXT}, or NULL if the provider is not frozen. */
json_t *dg_freeze_of(dg_store *store, const char *provider);

/* `reason` may be NULL. */
void dg_freeze(dg_store *store, const char *provider, const char *by, const char *reason);
void dg_thaw(dg_store *store, const char *provider);

#endif
