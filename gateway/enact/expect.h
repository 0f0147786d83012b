/* A provider's reads may lag behind one another, most of all for what is new. So one observation
 * without a resource does not prove that it is gone. */
#ifndef DG_ENACT_EXPECT_H
#define DG_ENACT_EXPECT_H

#include "enact/work.h"

/* The node's absence is to be believed only after this many seconds, or once the operation has
 * destroyed it. */
void dg_expect(dg_operation *operation, dg_term node, double patience);

/* Expects the existing entity that the operation is about. */
void dg_expect_subject(dg_operation *operation);

/* From now on nothing is new, and what is out of sight is not waited for. */
void dg_expect_little(dg_operation *operation);

/* Notes what the newest observation lacks. */
void dg_note_absences(dg_operation *operation);

/* Whether any of that is still expected. */
bool dg_misses_expected(const dg_operation *operation);

bool dg_is_expected(const dg_operation *operation, dg_term node);

/* Whether the newest observation lacks a new entity that the request names, and another is worth
 * making. */
bool dg_looked_too_soon(const dg_operation *operation);

#endif
