#include "enact/overlay.h"

#include "base/table.h"
#include "store/records.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>

/* Both are keyed KIND/ID, after "USER " on a user's own account. A delete hides its entity without
 * waiting for the lock, so the mark is a record apart: it must not overwrite, nor be overwritten
 * by, the note of the lock's holder. */
static const char NOTES[] = "entities";
static const char MARKS[] = "deleting";

/* One allocation: the entry, its attributes, then all its strings. */
typedef struct entry {
    dg_note note;
    LIST_ENTRY(entry) peers;
    dg_pair attributes[];
} entry;

typedef struct {
    dg_table by_id; /* under both ids, where they differ */
    LIST_HEAD(, entry) stand_ins, others;
} shelf;

struct dg_overlay {
    dg_store *store;
    const char *prefix; /* of its records' keys */
    shelf *shelves;     /* by the index of the kind */
};

struct dg_overlays {
    dg_arena *arena;
    const dg_hub *hub;
    dg_store *store;
    dg_table by_user;
    DG_VECTOR(dg_overlay *) all;
};

static size_t room_for(const char *string)
{
    return string ? strlen(string) + 1 : 0;
}

static const char *pack(char **vacant, const char *string)
{
    char *packed = string ? memcpy(*vacant, string, room_for(string)) : NULL;
    *vacant += room_for(string);
    return packed;
}

static entry *entry_for(const dg_note *note)
{
    const dg_entity_row *row = &note->row;
    size_t count = row->attributes.count;
    size_t size = sizeof(entry) + count * sizeof(dg_pair) + room_for(row->id) +
                  room_for(row->native_id) + room_for(row->owner) + room_for(row->message);
    DG_EACH (attribute, row->attributes)
        size += room_for(attribute->name) + room_for(attribute->value);
    entry *made = dg_allocated(calloc(1, size));
    char *vacant = (char *)&made->attributes[count];
    made->note = *note;
    dg_entity_row *copy = &made->note.row;
    copy->id = pack(&vacant, row->id);
    copy->native_id = pack(&vacant, row->native_id);
    copy->owner = pack(&vacant, row->owner);
    copy->message = pack(&vacant, row->message);
    copy->attributes = (dg_pairs){made->attributes, count, count};
    for (size_t i = 0; i < count; i++) {
        made->attributes[i].name = pack(&vacant, row->attributes.items[i].name);
        made->attributes[i].value = pack(&vacant, row->attributes.items[i].value);
    }
    return made;
}

static void unlist(shelf *from, const entry *old, const char *id)
{
    if (id && dg_table_get(&from->by_id, id) == old)
        dg_table_remove(&from->by_id, id);
}

static void forget(shelf *from, entry *old)
{
    unlist(from, old, old->note.row.id);
    unlist(from, old, old->note.row.native_id);
    LIST_REMOVE(old, peers);
    free(old);
}

static void shelve(shelf *onto, entry *added)
{
    dg_table_put(&onto->by_id, added->note.row.id, added);
    if (added->note.row.native_id)
        dg_table_put(&onto->by_id, added->note.row.native_id, added);
    if (dg_note_stands_in(&added->note))
        LIST_INSERT_HEAD(&onto->stand_ins, added, peers);
    else
        LIST_INSERT_HEAD(&onto->others, added, peers);
}

const dg_note *dg_overlay_find(const dg_overlay *overlay, const dg_category *kind, const char *id)
{
    return dg_table_get(&overlay->shelves[kind->index].by_id, id);
}

dg_note dg_overlay_draft(const dg_overlay *overlay, const dg_category *kind, const char *id)
{
    const dg_note *note = dg_overlay_find(overlay, kind, id);
    return note ? *note : dg_note_blank(id);
}

/* Stages only the records in which two notes of one id differ. */
static void store_change(const dg_overlay *overlay, const dg_category *kind, const dg_note *old,
                         const dg_note *note)
{
    dg_arena *scratch = dg_arena_new();
    const char *folder = dg_concat(scratch, overlay->prefix, kind->rendered.term, "/");
    const char *key = dg_concat(scratch, folder, note->row.id, "");
    if (!dg_notes_agree(old, note))
        dg_records_write(overlay->store, NOTES, key, dg_note_spell(scratch, note), NULL);
    if (old->deleting != note->deleting)
        dg_records_write(overlay->store, MARKS, key, note->deleting ? "true" : NULL, NULL);
    dg_arena_free(scratch);
}

/* `note` may borrow from `old`, which may be NULL. */
static void replace(shelf *on, entry *old, const dg_note *note)
{
    entry *added = dg_note_is_blank(note) && !note->deleting ? NULL : entry_for(note);
    if (old)
        forget(on, old);
    if (added)
        shelve(on, added);
}

/* Unlike dg_overlay_find, not by the id of the provider's where that differs. */
static entry *entry_named(const shelf *on, const char *id)
{
    entry *found = dg_table_get(&on->by_id, id);
    return found && dg_same(found->note.row.id, id) ? found : NULL;
}

void dg_overlay_drop(dg_overlay *overlay, const dg_category *kind, const char *id)
{
    shelf *from = &overlay->shelves[kind->index];
    entry *old = dg_table_get(&from->by_id, id);
    if (!old)
        return;
    dg_note blank = dg_note_blank(old->note.row.id);
    store_change(overlay, kind, &old->note, &blank);
    forget(from, old);
}

void dg_overlay_put(dg_overlay *overlay, const dg_category *kind, const dg_note *note)
{
    shelf *on = &overlay->shelves[kind->index];
    entry *copy = entry_for(note);
    const dg_entity_row *row = &copy->note.row;
    entry *old = entry_named(on, row->id);
    if (!old)
        dg_overlay_drop(overlay, kind, row->id);
    if (row->native_id && dg_table_get(&on->by_id, row->native_id) != old)
        dg_overlay_drop(overlay, kind, row->native_id);
    dg_note blank = dg_note_blank(row->id);
    store_change(overlay, kind, old ? &old->note : &blank, &copy->note);
    replace(on, old, &copy->note);
    free(copy);
}

const dg_note *dg_overlay_next_stand_in(const dg_overlay *overlay, const dg_category *kind,
                                        const dg_note *previous)
{
    const entry *next = previous ? LIST_NEXT((const entry *)previous, peers)
                                 : LIST_FIRST(&overlay->shelves[kind->index].stand_ins);
    return next ? &next->note : NULL;
}

dg_overlay *dg_overlay_of(dg_overlays *overlays, const char *user)
{
    dg_arena *arena = overlays->arena;
    dg_overlay *overlay = dg_table_get(&overlays->by_user, user ? user : "");
    if (overlay)
        return overlay;
    overlay = DG_NEW(arena, dg_overlay);
    *overlay = (dg_overlay){overlays->store, user ? dg_concat(arena, user, " ", "") : "",
                            DG_NEW_ARRAY(arena, shelf, overlays->hub->categories.count)};
    dg_table_put(&overlays->by_user, user ? dg_copy(arena, user) : "", overlay);
    DG_PUSH(arena, overlays->all, overlay);
    return overlay;
}

/* The shelf that a record's key names, or NULL, and the id on it. */
static shelf *locate(dg_overlays *overlays, const char *key, const char **id)
{
    char user[DG_LONGEST_KEY + 1];
    const char *slash = strchrnul(key, '/');
    const char *space = memrchr(key, ' ', (size_t)(slash - key));
    const char *term = space ? space + 1 : key;
    const dg_category *kind = dg_hub_kind(overlays->hub, (dg_text){term, (size_t)(slash - term)});
    if (!kind || !*slash)
        return NULL;
    (void)snprintf(user, sizeof user, "%.*s", space ? (int)(space - key) : 0, key);
    *id = slash + 1;
    return &dg_overlay_of(overlays, space ? user : NULL)->shelves[kind->index];
}

static void show_note(void *overlays, const char *key, const char *document, long long revision)
{
    (void)revision;
    const char *id = NULL;
    shelf *on = locate(overlays, key, &id);
    if (!on)
        return;
    dg_arena *scratch = dg_arena_new();
    entry *old = entry_named(on, id);
    dg_note note = document ? dg_note_parse(scratch, id, document) : dg_note_blank(id);
    note.deleting = old && old->note.deleting;
    replace(on, old, &note);
    dg_arena_free(scratch);
}

static void show_mark(void *overlays, const char *key, const char *document, long long revision)
{
    (void)revision;
    const char *id = NULL;
    shelf *on = locate(overlays, key, &id);
    if (!on)
        return;
    entry *old = entry_named(on, id);
    if (!old && dg_table_get(&on->by_id, id))
        return; /* it has an alias now, and the mark goes by that */
    dg_note note = old ? old->note : dg_note_blank(id);
    note.deleting = document;
    replace(on, old, &note);
}

static void free_entries(entry *first)
{
    while (first) {
        entry *next = LIST_NEXT(first, peers);
        free(first);
        first = next;
    }
}

static void forget_all(void *object)
{
    dg_overlays *overlays = object;
    DG_EACH (overlay, overlays->all)
        for (size_t i = 0; i < overlays->hub->categories.count; i++) {
            shelf *each = &(*overlay)->shelves[i];
            dg_table_clear(&each->by_id, NULL);
            free_entries(LIST_FIRST(&each->stand_ins));
            free_entries(LIST_FIRST(&each->others));
            *each = (shelf){0};
        }
}

static void unload(void *overlays)
{
    forget_all(overlays);
    dg_table_clear(&((dg_overlays *)overlays)->by_user, NULL);
}

dg_overlays *dg_overlays_load(dg_arena *arena, const dg_hub *hub, dg_store *store)
{
    dg_overlays *overlays = DG_NEW(arena, dg_overlays);
    *overlays = (dg_overlays){.arena = arena, .hub = hub, .store = store};
    dg_arena_defer(arena, unload, overlays);
    dg_records_follow(store, NOTES, (dg_follower){show_note, forget_all, overlays});
    dg_records_follow(store, MARKS, (dg_follower){show_mark, NULL, overlays});
    return overlays;
}
