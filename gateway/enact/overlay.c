#include "enact/overlay.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/log.h"
#include "base/table.h"
#include "store/records.h"

#include <stdlib.h>
#include <sys/queue.h>
#include <time.h>

/* Both are keyed KIND/ID. A delete hides its entity without waiting for the lock, so the mark is a
 * record apart: it must not overwrite, nor be overwritten by, the note of the lock's holder. */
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
    const dg_hub *hub;
    dg_store *store;
    shelf *shelves; /* by the index of the kind */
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

static dg_note blank_note(const char *id)
{
    return (dg_note){.row = {.id = id, .native_id = id}};
}

const dg_note *dg_overlay_find(const dg_overlay *overlay, const dg_category *kind, const char *id)
{
    return dg_table_get(&overlay->shelves[kind->index].by_id, id);
}

dg_note dg_overlay_draft(const dg_overlay *overlay, const dg_category *kind, const char *id)
{
    const dg_note *note = dg_overlay_find(overlay, kind, id);
    return note ? *note : blank_note(id);
}

static bool is_blank(const dg_note *note)
{
    const dg_entity_row *row = &note->row;
    return dg_same(row->id, row->native_id) && !row->owner && !row->message &&
           !row->attributes.count && !note->pending;
}

/* A provider's message may have been cut off in the middle of a character. */
static json_t *text_json(const char *text)
{
    size_t size = text ? strlen(text) : 0;
    json_t *made = NULL;
    while (text && !(made = json_stringn(text, size)))
        size--;
    return made;
}

/* NULL if there is nothing to store. */
static const char *spell(dg_arena *arena, const dg_note *note)
{
    if (is_blank(note))
        return NULL;
    const dg_entity_row *row = &note->row;
    json_t *document = dg_json_keep(arena, json_object());
    json_t *attributes = json_object();
    DG_EACH (pair, row->attributes)
        json_object_set_new(attributes, pair->name, text_json(pair->value));
    json_object_set_new(document, "native_id", text_json(row->native_id));
    json_object_set_new(document, "owner", text_json(row->owner));
    json_object_set_new(document, "message", text_json(row->message));
    json_object_set_new(document, "attributes", attributes);
    json_object_set_new(document, "pending", note->pending ? json_true() : NULL);
    double fresh_for = note->new_until - dg_now();
    if (fresh_for > 0)
        json_object_set_new(document, "new_until",
                            json_integer(time(NULL) + (json_int_t)fresh_for + 1));
    return dg_json_spell(arena, document, JSON_COMPACT);
}

static bool say_the_same(const dg_note *one, const dg_note *other)
{
    const dg_entity_row *a = &one->row;
    const dg_entity_row *b = &other->row;
    bool same = dg_same(a->native_id, b->native_id) && dg_same(a->owner, b->owner) &&
                dg_same(a->message, b->message) && a->attributes.count == b->attributes.count &&
                one->pending == other->pending && one->new_until == other->new_until;
    for (size_t i = 0; same && i < a->attributes.count; i++)
        same = dg_same(a->attributes.items[i].name, b->attributes.items[i].name) &&
               dg_same(a->attributes.items[i].value, b->attributes.items[i].value);
    return same;
}

/* Stages only the records in which two notes of one id differ. */
static void store_change(const dg_overlay *overlay, const dg_category *kind, const dg_note *old,
                         const dg_note *note)
{
    dg_arena *scratch = dg_arena_new();
    const char *key = dg_concat(scratch, kind->rendered.term, "/", note->row.id);
    if (!say_the_same(old, note))
        dg_records_write(overlay->store, NOTES, key, spell(scratch, note), NULL);
    if (old->deleting != note->deleting)
        dg_records_write(overlay->store, MARKS, key, note->deleting ? "true" : NULL, NULL);
    dg_arena_free(scratch);
}

/* `note` may borrow from `old`, which may be NULL. */
static void replace(shelf *on, entry *old, const dg_note *note)
{
    entry *added = is_blank(note) && !note->deleting ? NULL : entry_for(note);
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
    dg_note blank = blank_note(old->note.row.id);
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
    dg_note blank = blank_note(row->id);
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

/* The shelf that a record's key names, or NULL, and the id on it. */
static shelf *locate(const dg_overlay *overlay, const char *key, const char **id)
{
    const char *slash = strchr(key, '/');
    const dg_category *kind =
        slash ? dg_hub_kind(overlay->hub, (dg_text){key, (size_t)(slash - key)}) : NULL;
    *id = kind ? slash + 1 : NULL;
    return kind ? &overlay->shelves[kind->index] : NULL;
}

static dg_note parse(dg_arena *arena, const char *id, const char *text)
{
    json_t *document = dg_json_keep(arena, json_loads(text, 0, NULL));
    if (!document)
        dg_log("what the journal says of %s is corrupt", id);
    json_int_t new_until = json_integer_value(json_object_get(document, "new_until"));
    dg_note note = {.row = {.id = id,
                            .native_id = dg_json_string(document, "native_id"),
                            .owner = dg_json_string(document, "owner"),
                            .message = dg_json_string(document, "message")},
                    .pending = json_is_true(json_object_get(document, "pending")),
                    .new_until = new_until ? dg_now() + (double)(new_until - time(NULL)) : 0};
    json_t *attributes = json_object_get(document, "attributes");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (attributes, name, value)
        if (json_is_string(value))
            DG_PUSH(arena, note.row.attributes, {name, json_string_value(value)});
    return note;
}

static void show_note(void *overlay, const char *key, const char *document, long long revision)
{
    (void)revision;
    const char *id = NULL;
    shelf *on = locate(overlay, key, &id);
    if (!on)
        return;
    dg_arena *scratch = dg_arena_new();
    entry *old = entry_named(on, id);
    dg_note note = document ? parse(scratch, id, document) : blank_note(id);
    note.deleting = old && old->note.deleting;
    replace(on, old, &note);
    dg_arena_free(scratch);
}

static void show_mark(void *overlay, const char *key, const char *document, long long revision)
{
    (void)revision;
    const char *id = NULL;
    shelf *on = locate(overlay, key, &id);
    if (!on)
        return;
    entry *old = entry_named(on, id);
    if (!old && dg_table_get(&on->by_id, id))
        return; /* it has an alias now, and the mark goes by that */
    dg_note note = old ? old->note : blank_note(id);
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

static void unload(void *object)
{
    dg_overlay *overlay = object;
    for (size_t i = 0; i < overlay->hub->categories.count; i++) {
        dg_table_clear(&overlay->shelves[i].by_id, NULL);
        free_entries(LIST_FIRST(&overlay->shelves[i].stand_ins));
        free_entries(LIST_FIRST(&overlay->shelves[i].others));
        overlay->shelves[i] = (shelf){0};
    }
}

dg_overlay *dg_overlay_load(dg_arena *arena, const dg_hub *hub, dg_store *store, dg_error *error)
{
    (void)error;
    dg_overlay *overlay = DG_NEW(arena, dg_overlay);
    *overlay = (dg_overlay){hub, store, DG_NEW_ARRAY(arena, shelf, hub->categories.count)};
    dg_arena_defer(arena, unload, overlay);
    dg_records_follow(store, NOTES, (dg_follower){show_note, unload, overlay});
    dg_records_follow(store, MARKS, (dg_follower){show_mark, NULL, overlay});
    return overlay;
}
