/* Operations as release 0.1.0 journalled them: with a goal, its undo and the effects of the steps
 * under way, but no request, subject, locks or deadline. What can be inferred of those is. */
#ifndef DG_ENACT_FIRST_FORMAT_H
#define DG_ENACT_FIRST_FORMAT_H

#include "enact/journal.h"

/* Rewrites the document in today's form. */
void dg_upgrade_document(const dg_operation_row *row, json_t *document);

/* Once its graphs are read, fills in what they lack. */
void dg_infer_missing_graphs(dg_operation *operation);

/* Failing that, a subject is found by its entity's id in the newest observation. */
void dg_find_subject(dg_operation *operation);

#endif
