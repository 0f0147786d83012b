/* Runs a mapping's examples through the front, the engine and the plugin, without a socket. */
#ifndef DG_AUTHOR_REHEARSAL_H
#define DG_AUTHOR_REHEARSAL_H

#include "base/error.h"

/* The paths of the examples in a mapping's folder, in the order of their names. */
dg_strings dg_examples_in(dg_arena *arena, const char *folder);

/* It runs in a child process, so that one that goes wrong can be dropped half-way. Its log is shown
 * only then. Call it before any thread is started. */
bool dg_rehearse(const char *folder, const char *example, dg_error *error);

#endif
