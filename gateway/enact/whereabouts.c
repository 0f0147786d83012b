#include "enact/whereabouts.h"

#include "enact/ids.h"

/* No attribute is named like this. */
static const char MOVED_TO[] = "moved_to";

dg_text dg_provider_in_note(const dg_note *note)
{
    const char *moved_to = dg_pairs_get(&note->row.attributes, MOVED_TO);
    return moved_to ? dg_text_of(moved_to) : dg_id_provider(note->row.id);
}

dg_text dg_provider_of(const dg_engine *engine, const dg_user *user, const char *id)
{
    const dg_site *first = dg_engine_site(engine, user, dg_id_provider(id));
    const dg_overlay *overlay =
        first ? first->overlay : dg_overlay_of(engine->core->overlays, NULL);
    const dg_note *note =
        dg_overlay_find(overlay, dg_hub_kind(engine->hub, dg_text_of("compute")), id);
    return note && dg_pairs_get(&note->row.attributes, MOVED_TO) ? dg_provider_in_note(note)
                                                                 : dg_id_provider(id);
}

dg_site *dg_site_of(const dg_engine *engine, const dg_user *user, const char *id)
{
    return dg_engine_site(engine, user, dg_provider_of(engine, user, id));
}

void dg_note_move(const dg_site *from, const dg_site *to, dg_handle machine)
{
    dg_arena *scratch = dg_arena_new();
    dg_note note = dg_overlay_draft(from->overlay, machine.kind, machine.id);
    dg_pairs attributes = {0};
    DG_EACH (attribute, note.row.attributes)
        if (!dg_same(attribute->name, MOVED_TO))
            DG_PUSH(scratch, attributes, *attribute);
    DG_PUSH(scratch, attributes, {MOVED_TO, to->account->name});
    note.row.attributes = attributes;
    note.row.native_id = NULL;
    dg_overlay_put(to->overlay, machine.kind, &note);
    dg_marks_move(from, to, machine);
    dg_arena_free(scratch);
}
