/* Annotates a request: the hub facts that it would change, each with the words that asked for it.
 */
#ifndef DG_ENACT_ASKED_H
#define DG_ENACT_ASKED_H

#include "enact/work.h"

typedef struct {
    dg_triple fact;
    const char *name;     /* for a refusal */
    dg_keepsake keepsake; /* without a kind unless the overlay could hold it */
} dg_claim;

typedef struct {
    dg_triples facts; /* those claimed, and those that only inform the rules */
    DG_VECTOR(dg_claim) claims;
    dg_term_list removed; /* parts of the entity that the request leaves out */
    size_t newcomers;
} dg_asked;

/* `entity` is dressed in the view; for a create it is a fresh blank. */
bool dg_annotate_request(const dg_operation *operation, const dg_view *view, dg_entity entity,
                         dg_asked *asked, dg_error *error);

/* What tells something that the operation makes from all else: its id, `series` and a number. */
dg_term dg_stamp(const dg_operation *operation, const char *series, size_t number);

#endif
