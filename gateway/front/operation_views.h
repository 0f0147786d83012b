/* An operation's row as the API shows it. docs/operations.md names the fields. */
#ifndef DG_FRONT_OPERATION_VIEWS_H
#define DG_FRONT_OPERATION_VIEWS_H

#include "enact/journal.h"

/* `document` is the row's, by dg_document_in. Each returns a new reference. */
json_t *dg_operation_in_brief(const dg_engine *engine, const dg_operation_row *row,
                              json_t *document);

/* The same with its steps and its calls. */
json_t *dg_operation_in_full(const dg_engine *engine, const dg_operation_row *row,
                             json_t *document);

/* Each line of its history, with its time. */
json_t *dg_operation_trace(const dg_operation_row *row, json_t *document);

#endif
