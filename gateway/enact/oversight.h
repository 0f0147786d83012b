/* Oversight: the say that the broker has in an operation. It admits it, learns its outcome, and
 * finds another provider for a create that was answered and has then found no room. Such a create
 * undoes its work and begins again there, as the same operation and with the same id for its
 * entity. */
#ifndef DG_ENACT_OVERSIGHT_H
#define DG_ENACT_OVERSIGHT_H

#include "enact/work.h"

/* Starts the message of a promised machine that found no room after its answer, and never ran. */
#define DG_NO_ROOM_AFTER_ALL "no room after all: "

typedef struct dg_overseer {
    /* Leads to dg_take_verdict. */
    void (*admit)(dg_operation *operation, const dg_order *order);
    void (*settle)(const dg_operation *operation);
    /* In its place, for an operation that is abandoned as a mere row. */
    void (*write_off)(dg_core *core, const char *operation);
    /* Leads to dg_relocate or dg_stay. */
    void (*rehouse)(dg_operation *operation);
} dg_overseer;

/* `refusal` is NULL to let a new operation begin. */
void dg_take_verdict(dg_operation *operation, const dg_error *refusal);

/* Whether it has made a machine that may have started, which nothing may replace. */
bool dg_may_have_run(const dg_operation *operation);

/* Whether a failed operation is to undo all its work and go elsewhere. */
bool dg_is_to_move(const dg_operation *operation);

/* Ends an operation whose undo is over, unless it can go elsewhere. */
void dg_conclude_or_move(dg_operation *operation);

/* Whether the note on its entity would be found at that site too. */
bool dg_can_move_to(const dg_operation *operation, const dg_site *site);

/* `templates` must last as long as the operation. False if it has been deleted or cancelled
 * meanwhile, and nothing was done. */
bool dg_relocate(dg_operation *operation, dg_site *site, dg_strings templates);

/* Ends it where it is, with its failure. */
void dg_stay(dg_operation *operation);

#endif
