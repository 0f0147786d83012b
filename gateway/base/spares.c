#include "base/spares.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The sizes are 16, 32, 48, 64, and from there four to each doubling: 80, 96, 112, 128, 160... */
enum {
    GRAIN = 16,
    STEPS = 4,
    GRADES = 52,
    LARGEST_SIZE = 224 * 1024, /* that of the last grade */
    MOST_BYTES = 32 * 1024 * 1024,
};

typedef struct spare {
    struct spare *next;
} spare;

static _Thread_local struct {
    bool are_kept;
    size_t bytes;
    spare *of[GRADES];
} spares;

/* The highest grade whose size this one reaches. */
static size_t grade_of(size_t size)
{
    size_t grains = size / GRAIN;
    size_t doublings = (size_t)(__builtin_clzl(STEPS) - __builtin_clzl(grains | STEPS));
    return doublings * STEPS + (grains >> doublings);
}

static size_t size_of(size_t grade)
{
    return GRAIN * (grade < STEPS ? grade : (STEPS + grade % STEPS) << (grade / STEPS - 1));
}

void dg_spares_keep(void)
{
    spares.are_kept = true;
}

static void *take(size_t grade)
{
    spare *first = spares.of[grade];
    spares.of[grade] = first->next;
    __builtin_prefetch(first->next, 1);
    spares.bytes -= size_of(grade);
    return first;
}

static void free_all(void)
{
    for (size_t grade = 0; spares.bytes; grade++)
        while (spares.of[grade])
            free(take(grade));
}

void dg_spares_drop(void)
{
    free_all();
    spares.are_kept = false;
}

/* Large work gets the memory that the spares had. */
static bool leave_to_malloc(size_t size)
{
    if (size > LARGEST_SIZE)
        free_all();
    return !spares.are_kept || size > LARGEST_SIZE;
}

void *dg_malloc(size_t size)
{
    if (leave_to_malloc(size))
        return malloc(size);
    size_t grade = grade_of(size ? size - 1 : 0) + 1;
    return spares.of[grade] ? take(grade) : malloc(size_of(grade));
}

void dg_free_sized(void *memory, size_t size)
{
    size_t grade = grade_of(size);
    if (!spares.are_kept || !grade || grade >= GRADES) {
        free(memory);
        return;
    }
    /* Afresh, so that sizes which are no longer wanted do not keep out those that are. */
    if (spares.bytes + size > MOST_BYTES)
        free_all();
    spare *added = memory;
    added->next = spares.of[grade];
    spares.of[grade] = added;
    spares.bytes += size_of(grade);
}

void dg_free(void *memory)
{
    dg_free_sized(memory, malloc_usable_size(memory));
}

void *dg_calloc(size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || leave_to_malloc(total))
        return calloc(count, size);
    void *memory = dg_malloc(total);
    return memory ? memset(memory, 0, total) : NULL;
}

void *dg_realloc(void *memory, size_t size)
{
    size_t room = malloc_usable_size(memory);
    if (leave_to_malloc(size) || size <= room / 2)
        return realloc(memory, size);
    if (size <= room)
        return memory;
    void *larger = dg_malloc(size);
    if (larger && memory) {
        memcpy(larger, memory, room);
        dg_free(memory);
    }
    return larger;
}

char *dg_strdup(const char *string)
{
    size_t size = strlen(string) + 1;
    char *copy = dg_malloc(size);
    return copy ? memcpy(copy, string, size) : NULL;
}
