/* An operation as the journal keeps it: a JSON document whose graphs are N-Triples. Once the
 * operation has ended, its goal, which may hold user data, is left out. */
#ifndef DG_ENACT_JOURNAL_H
#define DG_ENACT_JOURNAL_H

#include "enact/work.h"

/* Commits the operation's present state, with the overlay's staged changes. `done` gets the
 * operation, and may be NULL. */
void dg_journal(dg_operation *operation, void (*done)(void *operation, const dg_error *error));

#endif
