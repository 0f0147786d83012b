/* Passing an entity to another owner, without forgetting who made it. */
#ifndef DG_ENACT_OWNERS_H
#define DG_ENACT_OWNERS_H

#include "config/user.h"
#include "enact/overlay.h"

/* An owner that no user is. Unlike none at all, it keeps an image from being everyone's template.
 */
#define DG_NOBODY ""

/* Changes a draft. */
void dg_note_assign(dg_arena *arena, dg_note *note, const char *owner);

/* Whether this user made the entity through the gateway, and it is still theirs. Accepts NULL. */
bool dg_note_made_by(const dg_note *note, const dg_user *user);

#endif
