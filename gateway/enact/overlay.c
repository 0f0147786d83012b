#include "enact/overlay.h"

#include "base/table.h"

#include <stdlib.h>
#include <sys/queue.h>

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

static entry *entry_for(const dg_category *kind, const dg_note *note)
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
    copy->kind = kind->rendered.term;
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

static void forget(shelf *from, entry *old)
{
    dg_table_remove(&from->by_id, old->note.row.id);
    if (old->note.row.native_id)
        dg_table_remove(&from->by_id, old->note.row.native_id);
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
    return note ? *note : (dg_note){.row = {.id = id, .native_id = id}};
}

void dg_overlay_drop(dg_overlay *overlay, const dg_category *kind, const char *id)
{
    shelf *from = &overlay->shelves[kind->index];
    entry *old = dg_table_get(&from->by_id, id);
    if (!old)
        return;
    dg_store_drop_entity(overlay->store, old->note.row.kind, old->note.row.id);
    forget(from, old);
}

void dg_overlay_put(dg_overlay *overlay, const dg_category *kind, const dg_note *note)
{
    entry *added = entry_for(kind, note);
    const dg_entity_row *row = &added->note.row;
    dg_overlay_drop(overlay, kind, row->id);
    if (row->native_id)
        dg_overlay_drop(overlay, kind, row->native_id);
    if (dg_same(row->id, row->native_id) && !row->owner && !row->message &&
        !row->attributes.count && !added->note.deleting) {
        free(added);
        return;
    }
    dg_store_put_entity(overlay->store, row);
    shelve(&overlay->shelves[kind->index], added);
}

const dg_note *dg_overlay_next_stand_in(const dg_overlay *overlay, const dg_category *kind,
                                        const dg_note *previous)
{
    const entry *next = previous ? LIST_NEXT((const entry *)previous, peers)
                                 : LIST_FIRST(&overlay->shelves[kind->index].stand_ins);
    return next ? &next->note : NULL;
}

static void load_row(void *context, const dg_entity_row *row)
{
    dg_overlay *overlay = context;
    const dg_category *kind = dg_hub_kind(overlay->hub, dg_text_of(row->kind));
    if (kind)
        shelve(&overlay->shelves[kind->index], entry_for(kind, &(dg_note){.row = *row}));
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
    }
}

dg_overlay *dg_overlay_load(dg_arena *arena, const dg_hub *hub, dg_store *store, dg_error *error)
{
    dg_overlay *overlay = DG_NEW(arena, dg_overlay);
    *overlay = (dg_overlay){hub, store, DG_NEW_ARRAY(arena, shelf, hub->categories.count)};
    dg_arena_defer(arena, unload, overlay);
    return dg_store_each_entity(store, load_row, overlay, error) ? overlay : NULL;
}
