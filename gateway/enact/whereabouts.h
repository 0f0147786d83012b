/* Where an entity is. Its id starts with its provider's name, unless it is a machine that moved
 * after its client had been given that id. */
#ifndef DG_ENACT_WHEREABOUTS_H
#define DG_ENACT_WHEREABOUTS_H

#include "enact/marks.h"

/* The name of the provider that has the noted entity. */
dg_text dg_provider_in_note(const dg_note *note);

/* The same for any id, among the user's accounts. */
dg_text dg_provider_of(const dg_engine *engine, const dg_user *user, const char *id);

/* NULL unless the user has that provider. */
dg_site *dg_site_of(const dg_engine *engine, const dg_user *user, const char *id);

/* Stages that a machine which is yet to be made is now to be found at another site of one overlay.
 */
void dg_note_move(const dg_site *from, const dg_site *to, dg_handle machine);

#endif
