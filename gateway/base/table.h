/* A hash table from strings to pointers, on the heap. A zeroed table is empty. Keys are borrowed:
 * each must stay unchanged while it is in the table. */
#ifndef DG_BASE_TABLE_H
#define DG_BASE_TABLE_H

#include "base/arena.h"

typedef struct {
    struct dg_table_slot *slots;
    size_t count, capacity;
} dg_table;

void *dg_table_get(const dg_table *table, const char *key);
/* Adds or replaces. */
void dg_table_put(dg_table *table, const char *key, void *value);
void dg_table_remove(dg_table *table, const char *key);
/* Empties the table, passing each value to `release` unless that is NULL. */
void dg_table_clear(dg_table *table, void (*release)(void *));

/* Has the table cleared with the arena, and returns it. */
dg_table *dg_table_keep(dg_arena *arena, dg_table *table);

dg_table *dg_table_new(dg_arena *arena);

#endif
