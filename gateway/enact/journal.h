/* An operation as the journal keeps it: a row whose document is JSON, with the fields of saved.h.
 * The summary is at its top; while the operation is open, the rest is under `work` and `graphs`. */
#ifndef DG_ENACT_JOURNAL_H
#define DG_ENACT_JOURNAL_H

#include "base/json.h"
#include "enact/work.h"
#include "store/operations.h"

/* Whether it stays in the journal as open, though it is leaving memory. */
static inline bool dg_is_to_sleep(const dg_operation *operation)
{
    return operation->held || operation->aftermath.due != 0;
}

dg_operation_row dg_row_of(dg_operation *operation, dg_arena *scratch);

/* Commits the operation's present state, with the overlay's staged changes. `done` gets the
 * operation, and may be NULL. */
void dg_journal(dg_operation *operation, void (*done)(void *operation, const dg_error *error));

static inline bool dg_is_open(const json_t *document)
{
    return json_object_get(document, "work");
}

/* A row's document, in today's form whichever release wrote it. It lasts as long as the arena. */
json_t *dg_document_in(dg_arena *arena, const dg_operation_row *row);

#endif
