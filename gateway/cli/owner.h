/* What `dragoman owner` shares with `dragoman user`. */
#ifndef DG_CLI_OWNER_H
#define DG_CLI_OWNER_H

#include "base/error.h"

/* Prints one user's resources, or with NULL all. Fails, after printing the rest, if a provider
 * could not be read. */
bool dg_print_resources(dg_arena *arena, const char *user, dg_error *error);

#endif
