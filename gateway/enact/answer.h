/* An operation's beginning and end as its clients see them. */
#ifndef DG_ENACT_ANSWER_H
#define DG_ENACT_ANSWER_H

#include "enact/work.h"

/* Answers the clients with the entity as it is, if they are due an answer and the operation is far
 * enough to give one. That is journalled first; the operation goes on. */
void dg_acknowledge_if_due(dg_operation *operation);

/* Ends the operation: journals its outcome, answers its clients and frees it. `plan` is a dry
 * run's. */
void dg_conclude(dg_operation *operation, const char *plan);

#endif
