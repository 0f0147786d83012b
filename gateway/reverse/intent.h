/* A call's intent: what is still to be done for it once its orders have been answered. It is
 * written no later than their operations, so that any gateway can finish the call. It holds no
 * secret input. Changes are staged for the caller's next commit. */
#ifndef DG_REVERSE_INTENT_H
#define DG_REVERSE_INTENT_H

#include "reverse/call.h"

#define DG_INTENTS "served-intents"

/* Writes the call's inputs, changes and keepings as they now are. */
void dg_intent_put(dg_served_call *call);

/* Notes the operation that carries a change; NULL if it is done, and needed none. */
void dg_intent_put_carrier(const dg_change *change, const char *operation);

/* What that has noted: NULL if nothing, and "" for no operation. */
const char *dg_intent_carrier(const dg_change *change);

/* Also empties the call's list of changes. */
void dg_intent_drop(dg_served_call *call);

/* Gives a blank call its user, operation, region and inputs. False if it can no longer be made. */
bool dg_intent_read_call(dg_served_call *call, const json_t *intent);

/* Gives that call its changes, keepings and outlasting operations, and as much of a world as they
 * need. */
void dg_intent_read_work(dg_served_call *call, const json_t *intent);

/* In seconds. */
double dg_intent_age(const json_t *intent);

#endif
