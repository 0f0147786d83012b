/* Growable arrays in an arena. A zeroed vector is empty; growth moves the items. */
#ifndef DG_BASE_VECTOR_H
#define DG_BASE_VECTOR_H

#include "base/arena.h"

#define DG_VECTOR(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Appends a value. `vector` is an lvalue, evaluated more than once. */
#define DG_PUSH(arena, vector, ...)                                                                \
    do {                                                                                           \
        __typeof__(*(vector).items) dg_pushed = __VA_ARGS__;                                       \
        if ((vector).count == (vector).capacity)                                                   \
            (vector).items =                                                                       \
                dg_vector_grow(arena, (vector).items, &(vector).capacity, sizeof dg_pushed);       \
        (vector).items[(vector).count++] = dg_pushed;                                              \
    } while (0)

/* Gives a vector items of its own in `arena`, with no room to spare. */
#define DG_DETACH(arena, vector)                                                                   \
    do {                                                                                           \
        (vector).capacity = (vector).count;                                                        \
        (vector).items = (vector).count ? dg_duplicate(arena, (vector).items,                      \
                                                       (vector).count * sizeof *(vector).items)    \
                                        : NULL;                                                    \
    } while (0)

/* Declares `item` as a pointer to each item in turn. The vector must not grow meanwhile. */
#define DG_EACH(item, vector)                                                                      \
    for (__typeof__(*(vector).items) *(item) = (vector).items;                                     \
         (item) && (item) < (vector).items + (vector).count; (item)++)

#define DG_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* For DG_PUSH: copies a full array into one twice as large. */
void *dg_vector_grow(dg_arena *arena, const void *items, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

typedef DG_VECTOR(const char *) dg_strings;

#endif
