/* Recounts: meters are put right by what providers show, for machines also change outside the
 * gateway, and pass to other owners. */
#ifndef DG_BROKER_RECOUNT_H
#define DG_BROKER_RECOUNT_H

#include "broker/office.h"

/* `done` runs later, and may free the arena. */
void dg_recount(dg_site *site, dg_arena *arena, void (*done)(void *context, const dg_error *error),
                void *context);

/* From now on recounts every few minutes; at once too, where there are limits. */
void dg_recounter_open(dg_office *office);

/* After a refusal, which may rest on a machine that has gone. */
void dg_recount_soon(const dg_office *office);

#endif
