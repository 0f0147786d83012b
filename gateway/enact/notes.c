#include "enact/notes.h"

#include "base/clock.h"
#include "enact/ids.h"
#include "enact/locks.h"
#include "enact/oversight.h"

static dg_overlay *overlay_of(const dg_operation *operation)
{
    return operation->site->overlay;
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
    dg_note note = {.row = {.id = id, .owner = dg_user_as_owner(operation->arena, operation->user)},
                    .pending = true,
                    .new_until = dg_now() + operation->mapping->settle,
                    .deleting = operation->entity_id && own_note(operation).deleting};
    if (operation->entity_id) /* an alias, which may have been assigned to another meanwhile */
        note.row = own_note(operation).row;
    note.row.native_id = native_id;
    DG_EACH (given, operation->request->entity.values)
        if (!operation->entity_id && !given->attribute->secret && *given->text)
            DG_PUSH(operation->arena, note.row.attributes,
                    {given->attribute->name,
                     dg_concat(operation->arena, given->end ? given->end->rendered.location : "",
                               given->text, "")});
    dg_overlay_put(overlay_of(operation), kind_of(operation), &note);
    dg_marks_place(operation->site, operation->user, (dg_handle){kind_of(operation), id},
                   operation->request->path);
    operation->entity_id = dg_copy(operation->arena, id);
    dg_want_lock(operation, kind_of(operation), id, false);
}

void dg_note_identity(dg_operation *operation)
{
    const dg_category *kind = kind_of(operation);
    if (operation->request->intent != DG_CREATE || operation->outcome ||
        !dg_is_resource(operation, operation->subject) ||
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

void dg_note_under_way(const dg_operation *operation, bool under_way)
{
    dg_intent intent = operation->request->intent;
    if (!operation->entity_id || (intent != DG_CREATE && intent != DG_DELETE))
        return;
    dg_note note = own_note(operation);
    bool *mark = intent == DG_CREATE ? &note.pending : &note.deleting;
    if (*mark == under_way)
        return;
    *mark = under_way;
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
    dg_pairs asked = note->row.attributes;
    /* What a new entity was asked to have is now for its provider to show. */
    for (size_t i = 0; operation->request->intent == DG_CREATE && i < asked.count; i++)
        if (dg_attribute_named(kind_of(operation), asked.items[i].name))
            set_attribute(view->arena, note, (dg_pair){asked.items[i].name, ""});
    DG_EACH (keepsake, operation->keepsakes)
        if (keepsake->target)
            keep_on_link(operation, view, keepsake);
        else
            set_attribute(view->arena, note, keepsake->attribute);
}

/* What was made for a deleted entity and has to stay is now its owner's to see and to delete. */
static void bequeath_auxiliaries(const dg_operation *operation)
{
    dg_view view = dg_own_view(operation);
    const char *owner = dg_copy(view.arena, own_note(operation).row.owner);
    DG_EACH (node, operation->goal.auxiliaries)
        DG_EACH (kind, operation->site->engine->hub->categories) {
            if ((*kind)->source || !dg_view_shows(&view, *kind, *node))
                continue;
            dg_note note =
                dg_overlay_draft(overlay_of(operation), *kind, dg_view_id(&view, *kind, *node));
            note.row.owner = note.row.owner ? note.row.owner : owner;
            dg_overlay_put(overlay_of(operation), *kind, &note);
        }
}

static void forget(const dg_operation *operation, const dg_category *kind, const char *id)
{
    dg_overlay_drop(overlay_of(operation), kind, id);
    dg_marks_drop(operation->site, (dg_handle){kind, id});
}

static void drop_notes(const dg_operation *operation)
{
    bequeath_auxiliaries(operation);
    forget(operation, kind_of(operation), operation->entity_id);
    DG_EACH (name, operation->doomed)
        forget(operation, name->kind, name->id);
}

/* A leftover is noted under its class's IRI, which no attribute is named like. */
static bool is_leftover(const dg_pair *noted)
{
    return strchr(noted->name, ':');
}

static void add_leftovers(const dg_operation *operation, dg_note *note)
{
    dg_pairs noted = {0};
    DG_EACH (pair, note->row.attributes)
        if (!is_leftover(pair))
            DG_PUSH(operation->arena, noted, *pair);
    DG_EACH (node, operation->leftovers)
        DG_PUSH(
            operation->arena, noted,
            {dg_spelling(operation->terms, dg_class_of(&operation->goal, operation->terms, *node)),
             dg_spelling(operation->terms, *node)});
    note->row.attributes = noted;
}

void dg_add_noted_leftovers(const dg_operation *operation, dg_term_list *nodes)
{
    dg_note note = own_note(operation);
    DG_EACH (pair, note.row.attributes)
        if (is_leftover(pair))
            dg_terms_include(operation->arena, nodes,
                             dg_resource(operation->terms, dg_iri(operation->terms, pair->name),
                                         dg_text_of(pair->value)));
}

/* Whether a new entity has an id, and yet was never seen there nor seen to go. */
static bool may_yet_appear(const dg_operation *operation)
{
    return operation->request->intent == DG_CREATE && operation->remains.size &&
           dg_is_resource(operation, operation->subject) &&
           !dg_terms_have(&operation->destroyed, operation->subject) &&
           !dg_is_seen(operation, operation->subject);
}

/* Of a failed create. A call for one of its parts may still land, but that is not the entity. */
static bool has_left_nothing(const dg_operation *operation)
{
    return !operation->acknowledged && !operation->leftovers.count &&
           !dg_subject_is_shown(operation) && !may_yet_appear(operation);
}

/* A cause stays until a change that was asked for after it came up. */
static const char *message_after(const dg_operation *operation, const char *earlier)
{
    const char *own = operation->failure.cause ? operation->failure.message : NULL;
    /* The gateway or the reservation that asked for it may then go elsewhere. */
    if (operation->choice.promised && dg_means_no_room(operation->failure.cause) &&
        !dg_may_have_run(operation))
        own = dg_concat(operation->arena, DG_NO_ROOM_AFTER_ALL, own, "");
    if (!earlier || operation->found_message)
        return own;
    dg_error both;
    dg_fail(&both, DG_OK, "%s%s%s", earlier, own ? "; then " : "", own ? own : "");
    return dg_copy(operation->arena, both.message);
}

void dg_note_outcome(const dg_operation *operation)
{
    if (!operation->entity_id)
        return;
    dg_intent intent = operation->request->intent;
    bool failed = operation->failure.cause;
    bool shown = dg_subject_is_shown(operation);
    /* A failure in full view of its client, and wholly undone, leaves nothing to speak of. */
    bool lasting = failed && (operation->acknowledged || operation->remains.size);
    if (intent == DG_DELETE ? !failed
                            : intent == DG_CREATE && failed && has_left_nothing(operation)) {
        drop_notes(operation);
        return;
    }
    if (!shown && !operation->leftovers.count &&
        !dg_overlay_find(overlay_of(operation), kind_of(operation), operation->entity_id))
        return;
    dg_view view = dg_own_view(operation);
    dg_note note = own_note(operation);
    note.pending = note.pending && intent != DG_CREATE;
    note.deleting = note.deleting && intent != DG_DELETE;
    if (lasting || (!failed && operation->touched))
        note.row.message = message_after(operation, note.row.message);
    if (shown && (!failed || intent == DG_CREATE))
        add_keepsakes(operation, &view, &note);
    if (operation->leftovers.count)
        add_leftovers(operation, &note);
    /* From now on the note alone stands for it, until it is deleted. */
    if (!shown && (intent == DG_CREATE || operation->leftovers.count) && !may_yet_appear(operation))
        note.row.native_id = NULL;
    dg_overlay_put(overlay_of(operation), kind_of(operation), &note);
}

void dg_note_settled(const dg_operation *operation, const char *former_message)
{
    if (!operation->entity_id)
        return;
    dg_intent intent = operation->request->intent;
    dg_note note = own_note(operation);
    if (!dg_subject_is_shown(operation) &&
        (intent == DG_DELETE || (intent == DG_CREATE && !operation->acknowledged))) {
        drop_notes(operation);
    } else if (dg_same(note.row.message, former_message)) {
        note.row.message = operation->failure.message;
        dg_overlay_put(overlay_of(operation), kind_of(operation), &note);
    }
}

void dg_note_abandoned(const dg_operation *operation)
{
    if (!operation->entity_id)
        return;
    dg_note_under_way(operation, false);
    dg_note note = own_note(operation);
    note.row.message = operation->failure.message;
    dg_overlay_put(overlay_of(operation), kind_of(operation), &note);
}
