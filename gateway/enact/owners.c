#include "enact/owners.h"

/* Kept among the attributes from the first assignment on; empty for what was made outside. No OCCI
 * attribute can have this name. */
static const char MAKER[] = "(maker)";

void dg_note_assign(dg_arena *arena, dg_note *note, const char *owner)
{
    dg_entity_row *row = &note->row;
    if (!dg_pairs_get(&row->attributes, MAKER)) {
        dg_pairs attributes = {0};
        DG_EACH (pair, row->attributes)
            DG_PUSH(arena, attributes, *pair);
        const char *maker = row->owner ? dg_copy_text(arena, dg_owner_user(row->owner)) : "";
        DG_PUSH(arena, attributes, (dg_pair){MAKER, maker});
        row->attributes = attributes;
    }
    row->owner = owner;
}

bool dg_note_made_by(const dg_note *note, const dg_user *user)
{
    if (!note || !dg_user_is_owner(user, note->row.owner))
        return false;
    const char *maker = dg_pairs_get(&note->row.attributes, MAKER);
    return !maker || dg_same(maker, user->name);
}
