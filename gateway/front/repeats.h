/* A PUT may be sent again, though a key or user data can only be given to a new machine. So digests
 * of what the PUT that made an entity gave are kept with its path. */
#ifndef DG_FRONT_REPEATS_H
#define DG_FRONT_REPEATS_H

#include "front/visit.h"

/* For the entity that the visit has just made. */
void dg_remember_attributes(dg_visit *visit, const dg_site *site, dg_handle made);

/* Takes out of the visit's message what the entity was made with and does not show. */
void dg_drop_repeated_attributes(dg_visit *visit, const dg_view *view, dg_entity entity);

#endif
