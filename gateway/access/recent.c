#include "access/recent.h"

#include "base/clock.h"
#include "base/table.h"

#include <stdlib.h>
#include <sys/queue.h>

typedef struct entry {
    TAILQ_ENTRY(entry) by_use;
    json_t *document;
    double until;
    char key[];
} entry;

struct dg_recent {
    dg_table entries;
    TAILQ_HEAD(, entry) by_use; /* the longest unused first */
    size_t capacity;
};

static void free_entry(void *object)
{
    entry *self = object;
    json_decref(self->document);
    free(self);
}

static void clear(void *object)
{
    dg_recent *recent = object;
    dg_table_clear(&recent->entries, free_entry);
}

dg_recent *dg_recent_new(dg_arena *arena, size_t capacity)
{
    dg_recent *recent = DG_NEW(arena, dg_recent);
    recent->capacity = capacity;
    TAILQ_INIT(&recent->by_use);
    dg_arena_defer(arena, clear, recent);
    return recent;
}

static void forget(dg_recent *recent, entry *old)
{
    TAILQ_REMOVE(&recent->by_use, old, by_use);
    dg_table_remove(&recent->entries, old->key);
    free_entry(old);
}

void dg_recent_put(dg_recent *recent, const char *key, json_t *document, double seconds)
{
    entry *old = dg_table_get(&recent->entries, key);
    if (old || recent->entries.count == recent->capacity)
        forget(recent, old ? old : TAILQ_FIRST(&recent->by_use));
    size_t key_size = strlen(key) + 1;
    entry *added = dg_allocated(malloc(sizeof *added + key_size));
    added->document = document;
    added->until = dg_now() + seconds;
    memcpy(added->key, key, key_size);
    dg_table_put(&recent->entries, added->key, added);
    TAILQ_INSERT_TAIL(&recent->by_use, added, by_use);
}

static const entry *use(dg_recent *recent, const char *key, double now)
{
    entry *found = dg_table_get(&recent->entries, key);
    if (!found || found->until <= now)
        return NULL;
    TAILQ_REMOVE(&recent->by_use, found, by_use);
    TAILQ_INSERT_TAIL(&recent->by_use, found, by_use);
    return found;
}

const json_t *dg_recent_get(dg_recent *recent, const char *key)
{
    const entry *found = use(recent, key, dg_now());
    return found ? found->document : NULL;
}

double dg_recent_time_left(dg_recent *recent, const char *key)
{
    double now = dg_now();
    const entry *found = use(recent, key, now);
    return found ? found->until - now : 0;
}
