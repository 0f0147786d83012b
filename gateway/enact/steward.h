/* The steward: looks after the open operations of a serving gateway. It adopts those that the
 * journal hands it, wakes those that sleep, and passes on what they are told. */
#ifndef DG_ENACT_STEWARD_H
#define DG_ENACT_STEWARD_H

#include "base/table.h"
#include "enact/journal.h"
#include "enact/orders.h"

typedef struct dg_steward {
    dg_core *core;
    bool paused;
    dg_table awake;    /* operations by id */
    dg_table twins;    /* some of those, by their twin keys */
    dg_table sleepers; /* by id */
    dg_hearer hearer;
    dg_arena *heard_arena;
    dg_strings heard; /* ids with orders, for the loop's next turn */
    struct event *obey, *sifter;
} dg_steward;

/* Becomes the core's steward, and adopts. While `paused`, what it adopts keeps its locks and makes
 * no call. Freeing the core's arena frees the operations, which stay in the journal. */
void dg_steward_open(dg_core *core, bool paused);

/* After a reload, which may have brought the account of an operation that nobody could run. */
void dg_steward_adopt(dg_steward *steward);

/* Frees an operation after its last commit, keeping its row if it is to sleep. */
void dg_steward_see_off(dg_operation *operation);

/* Whether every operation is asleep, stalled or queued behind one that is, and has no client. */
bool dg_steward_idle(const dg_steward *steward);

#endif
