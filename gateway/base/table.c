#include "base/table.h"

#include "base/spares.h"

#include <string.h>
#include <xxhash.h>

enum {
    FIRST_CAPACITY = 16
};

/* An entry lies in the first vacant slot from its hash on, so a look costs one cache miss. */
typedef struct dg_table_slot {
    size_t hash;     /* spares a look at the key */
    const char *key; /* NULL if it is vacant */
    void *value;
} slot;

static size_t hash_of(const char *key)
{
    return XXH3_64bits(key, strlen(key));
}

static slot *slot_at(const dg_table *table, size_t position)
{
    return &table->slots[position & (table->capacity - 1)];
}

/* The key's slot, or the vacant one where it would go. */
static slot *find(const dg_table *table, const char *key, size_t hash)
{
    for (size_t position = hash;; position++) {
        slot *each = slot_at(table, position);
        if (!each->key || (each->hash == hash && !strcmp(each->key, key)))
            return each;
    }
}

static void grow(dg_table *table)
{
    dg_table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    table->slots = dg_allocated(dg_calloc(table->capacity, sizeof(slot)));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find(table, old.slots[i].key, old.slots[i].hash) = old.slots[i];
    dg_free(old.slots);
}

void *dg_table_get(const dg_table *table, const char *key)
{
    return table->count ? find(table, key, hash_of(key))->value : NULL;
}

void dg_table_put(dg_table *table, const char *key, void *value)
{
    if (4 * table->count >= 3 * table->capacity)
        grow(table);
    size_t hash = hash_of(key);
    slot *found = find(table, key, hash);
    table->count += !found->key;
    *found = (slot){hash, key, value};
}

/* Later entries move up into the gap, unless that would put one before its hash. */
static void vacate(dg_table *table, size_t gap)
{
    size_t mask = table->capacity - 1;
    for (size_t later = gap + 1; slot_at(table, later)->key; later++)
        if (((later - slot_at(table, later)->hash) & mask) >= later - gap) {
            *slot_at(table, gap) = *slot_at(table, later);
            gap = later;
        }
    *slot_at(table, gap) = (slot){0};
    table->count--;
}

void dg_table_remove(dg_table *table, const char *key)
{
    const slot *found = table->count ? find(table, key, hash_of(key)) : NULL;
    if (found && found->key)
        vacate(table, (size_t)(found - table->slots));
}

void dg_table_clear(dg_table *table, void (*release)(void *))
{
    dg_table old = *table;
    *table = (dg_table){0};
    for (size_t i = 0; release && i < old.capacity; i++)
        if (old.slots[i].key)
            release(old.slots[i].value);
    dg_free(old.slots);
}

static void clear(void *table)
{
    dg_table_clear(table, NULL);
}

dg_table *dg_table_keep(dg_arena *arena, dg_table *table)
{
    dg_arena_defer(arena, clear, table);
    return table;
}

dg_table *dg_table_new(dg_arena *arena)
{
    return dg_table_keep(arena, DG_NEW(arena, dg_table));
}
