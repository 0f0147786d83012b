#include "base/vector.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 4,
    LARGE_ITEM_SIZE = 128 /* most vectors of such have just one */
};

void *dg_vector_grow(dg_arena *arena, const void *items, size_t *capacity, size_t item_size)
{
    size_t count = *capacity;
    *capacity = count ? count * 2 : item_size < LARGE_ITEM_SIZE ? FIRST_CAPACITY : 1;
    void *grown = dg_alloc_raw(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}
