/* A note: what Dragoman knows of one entity and its provider does not, and its form in the store.
 */
#ifndef DG_ENACT_NOTE_H
#define DG_ENACT_NOTE_H

#include "base/text.h"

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

/* Whether the note itself stands in for an entity that its provider does not show. */
static inline bool dg_note_stands_in(const dg_note *note)
{
    return note->pending || !note->row.native_id;
}

dg_note dg_note_blank(const char *id);

/* These four leave `deleting` aside. */
bool dg_note_is_blank(const dg_note *note);
bool dg_notes_agree(const dg_note *one, const dg_note *other);
/* As JSON, or NULL if it is blank. */
const char *dg_note_spell(dg_arena *arena, const dg_note *note);
dg_note dg_note_parse(dg_arena *arena, const char *id, const char *text);

#endif
