/* The overlay: what Dragoman knows of entities and their providers do not. It is held in memory,
 * and follows other gateways' commits. Each change is staged in the store, which keeps trying until
 * it is written. */
#ifndef DG_ENACT_OVERLAY_H
#define DG_ENACT_OVERLAY_H

#include "occi/hub.h"
#include "store/store.h"

typedef struct {
    const char *id;              /* the one that clients use */
    const char *native_id;       /* the id formed from the provider's; NULL until it has made one */
    const char *owner, *message; /* each may be NULL */
    dg_pairs attributes;         /* names are unique */
} dg_entity_row;

typedef struct {
    dg_entity_row row;
    bool pending;     /* being created: listed even while its provider does not show it */
    bool deleting;    /* no longer listed */
    double new_until; /* by dg_now(): till then a read that lacks it may only be lagging */
} dg_note;

typedef struct dg_overlay dg_overlay;

dg_overlay *dg_overlay_load(dg_arena *arena, const dg_hub *hub, dg_store *store, dg_error *error);

/* By either of its ids, or NULL. A note is valid until that entity's next change. */
const dg_note *dg_overlay_find(const dg_overlay *overlay, const dg_category *kind, const char *id);

/* The entity's note, or a blank one, to change and put back. */
dg_note dg_overlay_draft(const dg_overlay *overlay, const dg_category *kind, const char *id);

/* Keeps a copy, or nothing if the note says nothing. */
void dg_overlay_put(dg_overlay *overlay, const dg_category *kind, const dg_note *note);
void dg_overlay_drop(dg_overlay *overlay, const dg_category *kind, const char *id);

/* Whether the note itself stands in for an entity that its provider does not show. */
static inline bool dg_note_stands_in(const dg_note *note)
{
    return note->pending || !note->row.native_id;
}

/* Walks those notes, starting from NULL. */
const dg_note *dg_overlay_next_stand_in(const dg_overlay *overlay, const dg_category *kind,
                                        const dg_note *previous);

#endif
