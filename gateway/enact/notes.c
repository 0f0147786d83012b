#include "enact/notes.h"

#include "enact/ids.h"
#include "enact/locks.h"

static dg_overlay *overlay_of(const dg_operation *operation)
{
    return operation->site->engine->overlay;
}

static const dg_category *kind_of(const dg_operation *operation)
{
    return operation->request->entity.kind;
}

static dg_note own_note(const dg_operation *operation)
{
    return dg_overlay_draft(overlay_of(operation), kind_of(operation), operation->entity_id);
}

/* Until the provider shows a new entity, it is rendered from what was asked for. */
static void note_newcomer(dg_operation *operation, const char *id, const char *native_id)
{
    dg_note note = {.row = {.id = id, .native_id = native_id, .owner = operation->user->name},
                    .pending = true,
                    .deleting = operation->entity_id && own_note(operation).deleting};
    DG_EACH (given, operation->request->entity.values)
        if (!given->attribute->secret && *given->text)
            DG_PUSH(operation->arena, note.row.attributes, {given->attribute->name, given->text});
    dg_overlay_put(overlay_of(operation), kind_of(operation), &note);
    operation->entity_id = dg_copy(operation->arena, id);
    dg_want_lock(operation, kind_of(operation), id, false);
}

void dg_note_identity(dg_operation *operation)
{
    const dg_category *kind = kind_of(operation);
    if (operation->request->intent != DG_CREATE || !dg_is_resource(operation, operation->subject) ||
        (operation->entity_id && own_note(operation).row.native_id))
        return;
    dg_view view = dg_own_view(operation);
    if (kind->source && !dg_view_shows(&view, kind, operation->subject))
        return;
    const char *native_id = dg_view_native_id(&view, kind, operation->subject);
    note_newcomer(operation, operation->entity_id ? operation->entity_id : native_id, native_id);
}

void dg_note_alias(dg_operation *operation)
{
    if (!operation->entity_id)
        note_newcomer(operation,
                      dg_id_alias(operation->arena, operation->site->account->name, operation->id),
                      NULL);
}

void dg_note_deleting(const dg_operation *operation)
{
    dg_note note = own_note(operation);
    note.deleting = true;
    dg_overlay_put(overlay_of(operation), kind_of(operation), &note);
}

/* An empty value removes the attribute. */
static void set_attribute(dg_arena *arena, dg_note *note, dg_pair attribute)
{
    dg_pairs kept = {0};
    DG_EACH (each, note->row.attributes)
        if (!dg_same(each->name, attribute.name))
            DG_PUSH(arena, kept, *each);
    if (*attribute.value)
        DG_PUSH(arena, kept, attribute);
    note->row.attributes = kept;
}

static void keep_on_link(const dg_operation *operation, const dg_view *view,
                         const dg_keepsake *keepsake)
{
    dg_entities links =
        dg_view_links(view, (dg_entity){kind_of(operation), operation->subject, NULL});
    DG_EACH (link, links) {
        dg_note note = dg_overlay_draft(overlay_of(operation), link->kind, link->id);
        if (link->kind != keepsake->kind ||
            !dg_graph_has(view->graph, link->node, OCCI_TARGET, keepsake->target) ||
            dg_pairs_get(&note.row.attributes, keepsake->attribute.name))
            continue;
        set_attribute(view->arena, &note, keepsake->attribute);
        dg_overlay_put(overlay_of(operation), link->kind, &note);
        return;
    }
}

static void add_keepsakes(const dg_operation *operation, const dg_view *view, dg_note *note)
{
    if (operation->request->intent == DG_CREATE)
        note->row.attributes = (dg_pairs){0};
    DG_EACH (keepsake, operation->keepsakes)
        if (keepsake->target)
            keep_on_link(operation, view, keepsake);
        else
            set_attribute(view->arena, note, keepsake->attribute);
}

static void drop_notes(const dg_operation *operation)
{
    dg_overlay_drop(overlay_of(operation), kind_of(operation), operation->entity_id);
    DG_EACH (name, operation->doomed)
        dg_overlay_drop(overlay_of(operation), name->kind, name->id);
}

void dg_note_outcome(const dg_operation *operation)
{
    if (!operation->entity_id)
        return;
    dg_intent intent = operation->request->intent;
    bool failed = operation->failure.cause;
    dg_view view = dg_own_view(operation);
    bool shown = operation->subject && dg_view_shows(&view, kind_of(operation), operation->subject);
    /* A create that failed in full view of its client has left nothing to speak of. */
    bool forgotten =
        intent == DG_CREATE && failed && !operation->acknowledged && !operation->remains.size;
    if (!shown && (intent == DG_DELETE || forgotten)) {
        drop_notes(operation);
        return;
    }
    dg_note note = own_note(operation);
    note.pending = note.pending && intent != DG_CREATE;
    note.deleting = note.deleting && intent != DG_DELETE;
    if (!failed)
        note.row.message = NULL;
    else if (operation->acknowledged || operation->remains.size)
        note.row.message = operation->failure.message;
    if (shown && (!failed || intent == DG_CREATE))
        add_keepsakes(operation, &view, &note);
    /* Unless an undo may have left it at the provider, the note alone stands for it from now on. */
    if (!shown && intent == DG_CREATE && !operation->remains.size)
        note.row.native_id = NULL;
    dg_overlay_put(overlay_of(operation), kind_of(operation), &note);
}
