/* The namespace: what each path means to a user. Nothing here asks a provider. */
#ifndef DG_FRONT_TARGET_H
#define DG_FRONT_TARGET_H

#include "front/visit.h"

#define DG_MIXIN_FOLDER "/mixin/"
#define DG_PROVIDER_FOLDER DG_MIXIN_FOLDER "provider/"

dg_target dg_target_at(const dg_visit *visit, const char *path);

/* The entity that a URL or path names, whether or not it exists; or none. */
dg_handle dg_handle_at(const dg_visit *visit, const char *location);

/* Those of the request's locations, each once. Fails on one that can be no entity of the user's,
 * and on a change whose body is an empty list. */
bool dg_listed_handles(const dg_visit *visit, dg_handles *handles, dg_error *error);

/* The path with one slash at its end. */
const char *dg_folder_of(dg_arena *arena, const char *path);

/* Whether a user may choose this path: it is plain, and in no folder that the gateway keeps. */
bool dg_path_check(const char *path, dg_error *error);

#endif
