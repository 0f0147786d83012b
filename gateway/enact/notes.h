/* What an operation writes into the overlay as it goes. The caller commits. */
#ifndef DG_ENACT_NOTES_H
#define DG_ENACT_NOTES_H

#include "enact/work.h"

/* Records a new entity's id and owner, as soon as the provider's ids make up one. */
void dg_note_identity(dg_operation *operation);

/* Gives a new entity that has no id yet an alias, so that its client can be answered. */
void dg_note_alias(dg_operation *operation);

/* While it is under way, a delete hides its entity and a create stands in for its own. */
void dg_note_under_way(const dg_operation *operation, bool under_way);

/* Appends the resources that earlier operations on the entity failed to remove. */
void dg_add_noted_leftovers(const dg_operation *operation, dg_term_list *nodes);

/* Records how the operation has ended. */
void dg_note_outcome(const dg_operation *operation);

/* Records that a retry has put right what `former_message` spoke of. */
void dg_note_settled(const dg_operation *operation, const char *former_message);

/* Shows the entity with the operation's failure, whatever its state. */
void dg_note_abandoned(const dg_operation *operation);

#endif
