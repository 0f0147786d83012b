/* Arenas: memory that is freed whole. Allocation never fails; an exhausted heap aborts, so callers
 * bound what input can make them allocate. An arena belongs to one thread at a time. */
#ifndef DG_BASE_ARENA_H
#define DG_BASE_ARENA_H

#include <stddef.h>

typedef struct dg_arena dg_arena;

dg_arena *dg_arena_new(void);

/* Runs the deferred cleanups, newest first, then frees everything. Accepts NULL. */
void dg_arena_free(dg_arena *arena);

/* Has the processor fetch a small arena all at once. For one that is about to be worked in, and
 * that other work may have put out of the cache, where it would be missed line by line. Accepts
 * NULL. */
void dg_arena_warm(const dg_arena *arena);

/* Ties a foreign object's life to the arena's. */
void dg_arena_defer(dg_arena *arena, void (*cleanup)(void *), void *object);

/* Zeroed memory, aligned for any type. */
void *dg_alloc(dg_arena *arena, size_t size) __attribute__((returns_nonnull, malloc));

/* As dg_alloc, for memory that the caller fills at once. */
void *dg_alloc_raw(dg_arena *arena, size_t size) __attribute__((returns_nonnull, malloc));

void *dg_duplicate(dg_arena *arena, const void *memory, size_t size);

/* These three are for an array of `size` bytes that nothing else points into. A small one stays in
 * its arena; a large one is a block of its own, which can go sooner. */

/* Returns room for `new_size` bytes, which is more, with the array at its start. */
void *dg_enlarge(dg_arena *arena, void *array, size_t size, size_t new_size)
    __attribute__((returns_nonnull));

/* Lets a large one outlive its arena, and returns what to free() after it. NULL for a small one. */
void *dg_disown(void *array, size_t size);

void dg_discard(void *array, size_t size);

#define DG_NEW(arena, type) ((type *)dg_alloc(arena, sizeof(type)))
#define DG_NEW_ARRAY(arena, type, count) ((type *)dg_alloc(arena, sizeof(type) * (count)))

_Noreturn void dg_out_of_memory(void);

/* Returns what a heap allocator returned, or aborts on NULL. */
static inline void *dg_allocated(void *memory)
{
    if (!memory)
        dg_out_of_memory();
    return memory;
}

#endif
