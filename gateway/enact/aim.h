/* From a request and an observation to a goal. Nothing asked for is dropped: what can be neither
 * honoured nor stored is refused by name. */
#ifndef DG_ENACT_AIM_H
#define DG_ENACT_AIM_H

#include "enact/work.h"

/* Sets the operation's subject, goal and keepsakes anew, and wants the locks that they call for. If
 * the footprint has grown, the result means nothing until the next observation. */
bool dg_aim(dg_operation *operation, dg_error *error);

/* Appends what goes with a resource that is deleted: its links and parts, and its auxiliaries. */
void dg_add_links_of(const dg_operation *operation, dg_term node, dg_term_list *nodes);
void dg_add_auxiliaries_of(const dg_operation *operation, dg_term node, dg_term_list *nodes);

#endif
