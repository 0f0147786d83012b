#include "base/arena.h"

#include "base/spares.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* Under AddressSanitizer a guard follows each allocation, and what is not allocated is poisoned. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
static const size_t GUARD_SIZE = 32;
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
static const size_t GUARD_SIZE = 0;
#endif

/* Most arenas stay small, and small blocks let them share what the processor has cached. */
enum {
    CACHE_LINE_SIZE = 64,
    FIRST_BLOCKS = 8,
    FIRST_BLOCK_SIZE = 4 * 1024,
    BLOCK_SIZE = 32 * 1024,
    LARGE_SIZE = 8 * 1024, /* from which an allocation is always a block of its own */
};

typedef struct block {
    LIST_ENTRY(block) peers;
    size_t shared_size; /* with this header; 0 for one allocation's own */
    alignas(max_align_t) char bytes[];
} block;

typedef struct deferred {
    struct deferred *next;
    void (*cleanup)(void *);
    void *object;
} deferred;

struct dg_arena {
    LIST_HEAD(, block) blocks;
    deferred *cleanups;
    char *vacant;
    size_t room, shared_blocks;
};

void dg_out_of_memory(void)
{
    (void)fputs("dragoman: out of memory\n", stderr);
    abort();
}

dg_arena *dg_arena_new(void)
{
    dg_arena *arena = dg_allocated(dg_malloc(sizeof *arena));
    *arena = (dg_arena){0};
    return arena;
}

void dg_arena_free(dg_arena *arena)
{
    if (!arena)
        return;
    for (deferred *each = arena->cleanups; each; each = each->next)
        each->cleanup(each->object);
    for (block *each = LIST_FIRST(&arena->blocks), *next = NULL; each; each = next) {
        next = LIST_NEXT(each, peers);
        if (each->shared_size)
            dg_free_sized(each, each->shared_size);
        else
            dg_free(each);
    }
    dg_free(arena);
}

void dg_arena_defer(dg_arena *arena, void (*cleanup)(void *), void *object)
{
    deferred *entry = DG_NEW(arena, deferred);
    *entry = (deferred){arena->cleanups, cleanup, object};
    arena->cleanups = entry;
}

static block *add_block(dg_arena *arena, size_t size)
{
    block *added = dg_allocated(dg_malloc(sizeof(block) + size));
    added->shared_size = 0;
    LIST_INSERT_HEAD(&arena->blocks, added, peers);
    return added;
}

static void prefetch(const char *start, const char *end)
{
    for (; start < end; start += CACHE_LINE_SIZE)
        __builtin_prefetch(start, 1);
}

void dg_arena_warm(const dg_arena *arena)
{
    const block *each = arena ? LIST_FIRST(&arena->blocks) : NULL;
    for (size_t i = 0; each && i < FIRST_BLOCKS; i++, each = LIST_NEXT(each, peers)) {
        if (each->shared_size != FIRST_BLOCK_SIZE)
            continue;
        const char *end = (const char *)each + FIRST_BLOCK_SIZE;
        __builtin_prefetch(LIST_NEXT(each, peers));
        prefetch(each->bytes, end == arena->vacant + arena->room ? arena->vacant : end);
    }
}

static void share_new_block(dg_arena *arena, size_t size)
{
    arena->room = size - sizeof(block);
    block *added = add_block(arena, arena->room);
    added->shared_size = size;
    arena->vacant = added->bytes;
    arena->shared_blocks++;
    prefetch(added->bytes, (char *)added + FIRST_BLOCK_SIZE);
    ASAN_POISON_MEMORY_REGION(added->bytes, arena->room);
}

static void *carve(dg_arena *arena, size_t size, size_t span)
{
    char *memory = arena->vacant;
    arena->vacant += span;
    arena->room -= span;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *dg_alloc_raw(dg_arena *arena, size_t size)
{
    size_t span = (size + GUARD_SIZE + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size < LARGE_SIZE && span < arena->room)
        return carve(arena, size, span);
    /* What would take much of a new block gets its own, and the present one stays in use. */
    size_t block_size = arena->shared_blocks < FIRST_BLOCKS ? FIRST_BLOCK_SIZE : BLOCK_SIZE;
    if (size >= LARGE_SIZE || span > block_size / 2)
        return add_block(arena, size)->bytes;
    share_new_block(arena, block_size);
    return carve(arena, size, span);
}

void *dg_alloc(dg_arena *arena, size_t size)
{
    return memset(dg_alloc_raw(arena, size), 0, size);
}

void *dg_duplicate(dg_arena *arena, const void *memory, size_t size)
{
    return memcpy(dg_alloc_raw(arena, size), memory, size);
}

void *dg_disown(void *array, size_t size)
{
    if (size < LARGE_SIZE)
        return NULL;
    block *own = (block *)((char *)array - offsetof(block, bytes));
    LIST_REMOVE(own, peers);
    return own;
}

void dg_discard(void *array, size_t size)
{
    dg_free(dg_disown(array, size));
}

void *dg_enlarge(dg_arena *arena, void *array, size_t size, size_t new_size)
{
    block *own = dg_disown(array, size);
    if (!own) {
        void *room = dg_alloc_raw(arena, new_size);
        return size ? memcpy(room, array, size) : room;
    }
    own = dg_allocated(dg_realloc(own, sizeof(block) + new_size));
    LIST_INSERT_HEAD(&arena->blocks, own, peers);
    return own->bytes;
}
