/* Discretion: a planner's reason or a provider's message may name what is in the way, and that may
 * be somebody else's. */
#ifndef DG_ENACT_DISCRETION_H
#define DG_ENACT_DISCRETION_H

#include "enact/engine.h"

/* The text with "(another's)" for each provider's id of a resource that has an owner and is not the
 * user's. A number is an id only after the name of its class, as in "Vm#12" or "image [5]". */
const char *dg_conceal_others(const dg_site *site, const dg_user *user, const char *text,
                              dg_arena *arena);

#endif
