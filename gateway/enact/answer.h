/* An operation as its clients hear of it. */
#ifndef DG_ENACT_ANSWER_H
#define DG_ENACT_ANSWER_H

#include "enact/work.h"

/* Answers the clients with the entity as it is, if they are due an answer and the operation is far
 * enough to give one. That is journalled first; the operation goes on. */
void dg_acknowledge_if_due(dg_operation *operation);

/* At once: with the error, or a dry run's plan, or else the entity. */
void dg_answer_clients(dg_operation *operation, const dg_error *error, const char *plan);

/* Tells them that the operation stays open, and that they will hear no more of it here. */
void dg_put_off_clients(dg_operation *operation);

/* Fills in a successful answer. */
void dg_answer_with_entity(dg_answer *answer, const dg_view *view, const dg_category *kind,
                           const char *id);

/* Whether the operation has ended, and all is as it was. */
bool dg_left_no_trace(const dg_operation *operation);

#endif
