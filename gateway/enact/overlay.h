/* The overlay: what Dragoman knows of entities and their providers do not. It is held in memory,
 * and follows other gateways' commits. Each change is staged in the store, which keeps trying until
 * it is written. */
#ifndef DG_ENACT_OVERLAY_H
#define DG_ENACT_OVERLAY_H

#include "enact/note.h"
#include "occi/hub.h"
#include "store/store.h"

typedef struct dg_overlay dg_overlay;
typedef struct dg_overlays dg_overlays;

dg_overlays *dg_overlays_load(dg_arena *arena, const dg_hub *hub, dg_store *store);

/* That of a user's own accounts, or with NULL of the shared ones. */
dg_overlay *dg_overlay_of(dg_overlays *overlays, const char *user);

/* By either of its ids, or NULL. A note is valid until that entity's next change. */
const dg_note *dg_overlay_find(const dg_overlay *overlay, const dg_category *kind, const char *id);

/* The entity's note, or a blank one, to change and put back. */
dg_note dg_overlay_draft(const dg_overlay *overlay, const dg_category *kind, const char *id);

/* Keeps a copy, or nothing if the note says nothing. */
void dg_overlay_put(dg_overlay *overlay, const dg_category *kind, const dg_note *note);
void dg_overlay_drop(dg_overlay *overlay, const dg_category *kind, const char *id);

/* Walks the notes that stand in, starting from NULL. */
const dg_note *dg_overlay_next_stand_in(const dg_overlay *overlay, const dg_category *kind,
                                        const dg_note *previous);

#endif
