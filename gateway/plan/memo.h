/* Remembers which actions solved an item, so that the usual request does no search. An entry is
 * only a suggestion: it is replayed with every check. A memo serves one domain on one thread. */
#ifndef DG_PLAN_MEMO_H
#define DG_PLAN_MEMO_H

#include "plan/search.h"

typedef struct dg_memo dg_memo;

dg_memo *dg_memo_new(dg_arena *arena);

/* What makes items alike: the class, which properties are unmet, and the wanted and present values
 * of the decisive ones. */
uint64_t dg_memo_key(const dg_world *world, const dg_state *state, const dg_item *item);

/* False, leaving `steps` alone, if there is no entry or it does not solve the item here. */
bool dg_memo_replay(const dg_memo *memo, uint64_t key, const dg_world *world, const dg_state *state,
                    const dg_item *item, dg_steps *steps);

/* Keeps short solutions that act on the item's node alone. */
void dg_memo_record(dg_memo *memo, uint64_t key, const dg_item *item, const dg_steps *steps);

#endif
