/* Operations: every change is one. It observes, plans, journals, acts and plans again, until its
 * goal holds; if that fails, it does the same for the goal of undoing. */
#ifndef DG_ENACT_OPERATION_H
#define DG_ENACT_OPERATION_H

#include "enact/view.h"
#include "occi/request.h"

/* Valid during the callback. */
typedef struct {
    const dg_error *error; /* NULL on success, and then the rest holds */
    bool traceless;        /* with an error: all is as it was, and no machine has run */
    const char *plan;      /* of a dry run */
    const dg_view *view;
    dg_entity entity;      /* as it is now, and not dressed; it may have no node */
    const char *operation; /* its id; NULL if the journal has nothing of it */
    const dg_site *site;   /* set by the broker: where it went; NULL if nowhere */
} dg_answer;

/* What the broker has decided for a create. */
typedef struct {
    dg_strings templates; /* type identifiers of a size and an image, where it has picked them */
    bool movable;         /* another provider may do, if this one has no room */
    const char *bid;      /* its provider's, which it accepts; or NULL */
    bool promised;        /* by a bid of this gateway's, or to a reservation */
} dg_choice;

typedef struct {
    dg_site *site;
    const dg_user *user;
    const dg_request *request;
    bool dry_run;
    /* Runs once: when the operation ends or, if sooner, after the configuration's reply_within. */
    void (*answer)(void *context, const dg_answer *answer);
    void *context;
    const char *key; /* if set, orders with this key and an equal request share one operation */
    dg_choice choice;
    const char *accepts; /* the id of a bid of this gateway's, for a create; or NULL */
    /* If set, told of each operation that begins for the order, before that commits anything. */
    void (*witness)(void *context, const char *operation);
    void *witness_context;
} dg_order;

/* Takes over `arena`, which holds the request. `answer` may run before this returns. */
void dg_operation_start(dg_arena *arena, const dg_order *order);

#endif
