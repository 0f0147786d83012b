#include "base/table.h"

#include "base/text.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    FIRST_CAPACITY = 16
};

typedef struct dg_table_entry {
    struct dg_table_entry *next;
    const char *key;
    void *value;
} entry;

/* The link that points at the key's entry, or at the NULL where it would go. */
static entry **find(const dg_table *table, const char *key)
{
    entry **link = &table->buckets[XXH3_64bits(key, strlen(key)) & (table->capacity - 1)];
    while (*link && !dg_same((*link)->key, key))
        link = &(*link)->next;
    return link;
}

static void grow(dg_table *table)
{
    dg_table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    table->buckets = dg_allocated(calloc(table->capacity, sizeof(entry *)));
    for (size_t i = 0; i < old.capacity; i++)
        while (old.buckets[i]) {
            entry *moved = old.buckets[i];
            old.buckets[i] = moved->next;
            moved->next = NULL;
            *find(table, moved->key) = moved;
        }
    free(old.buckets);
}

void *dg_table_get(const dg_table *table, const char *key)
{
    const entry *found = table->count ? *find(table, key) : NULL;
    return found ? found->value : NULL;
}

void dg_table_put(dg_table *table, const char *key, void *value)
{
    if (table->count == table->capacity)
        grow(table);
    entry **link = find(table, key);
    if (!*link) {
        *link = dg_allocated(calloc(1, sizeof(entry)));
        table->count++;
    }
    (*link)->key = key;
    (*link)->value = value;
}

void dg_table_remove(dg_table *table, const char *key)
{
    entry **link = table->count ? find(table, key) : NULL;
    if (!link || !*link)
        return;
    entry *removed = *link;
    *link = removed->next;
    table->count--;
    free(removed);
}

void dg_table_clear(dg_table *table, void (*release)(void *))
{
    for (size_t i = 0; i < table->capacity; i++)
        while (table->buckets[i]) {
            entry *removed = table->buckets[i];
            table->buckets[i] = removed->next;
            if (release)
                release(removed->value);
            free(removed);
        }
    free(table->buckets);
    *table = (dg_table){0};
}
