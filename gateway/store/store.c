/* Staging, and the writer thread. A group of writes passes from the loop to the writer through
 * `queued`, and back through `finished`; whoever holds a group owns its arena. */
#include "store/store.h"

#include "base/log.h"
#include "store/tables.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    QUIET_SECONDS = 1 /* after which the writer tidies up */
};

typedef struct group {
    STAILQ_ENTRY(group) link;
    dg_arena *arena;
    DG_VECTOR(dg_write) writes;
    void (*done)(void *context, const dg_error *);
    void *context;
    dg_error outcome;
} group;

typedef STAILQ_HEAD(groups, group) groups;

struct dg_store {
    dg_arena *arena;

    /* The loop's own. */
    group *staged;
    size_t awaited;
    struct event *on_finished; /* pending only while commits are awaited */

    pthread_mutex_t database_lock;
    dg_database *database;

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t work;
    groups queued, finished;
    bool closing;

    pthread_t writer;
    int bell; /* an eventfd, rung when groups are finished */
};

static bool write_groups(dg_database *database, const groups *batch, dg_error *error)
{
    for (const group *each = STAILQ_FIRST(batch); each; each = STAILQ_NEXT(each, link))
        DG_EACH (write, each->writes)
            if (!dg_tables_write(database, write, error))
                return false;
    return true;
}

static void commit_batch(dg_store *store, groups *batch)
{
    dg_error error;
    pthread_mutex_lock(&store->database_lock);
    if (!dg_database_run(store->database, "BEGIN", &error) ||
        !write_groups(store->database, batch, &error) ||
        !dg_database_run(store->database, "COMMIT", &error)) {
        dg_log("the journal cannot be written: %s", error.message);
        /* Clients may see this, so it leaves out the file's path. */
        const char *cause = dg_after(error.message, store->database->name);
        for (group *each = STAILQ_FIRST(batch); each; each = STAILQ_NEXT(each, link))
            dg_fail(&each->outcome, DG_UNAVAILABLE, "the journal cannot be written%s",
                    cause ? cause : "");
        dg_database_run(store->database, "ROLLBACK", &error); /* some failures already have */
    }
    pthread_mutex_unlock(&store->database_lock);
}

static void tidy(dg_store *store)
{
    dg_error error;
    pthread_mutex_lock(&store->database_lock);
    if (!dg_tables_prune(store->database, &error))
        dg_log("old operations cannot be pruned: %s", error.message);
    dg_database_rest(store->database);
    pthread_mutex_unlock(&store->database_lock);
}

/* Moves the queued groups to `batch`, waiting for some until `deadline`, or with NULL for ever.
 * False once the store is closing and none are left. */
static bool take_queued(dg_store *store, groups *batch, const struct timespec *deadline)
{
    int timed_out = 0;
    pthread_mutex_lock(&store->lock);
    while (STAILQ_EMPTY(&store->queued) && !store->closing && !timed_out)
        timed_out =
            deadline ? pthread_cond_clockwait(&store->work, &store->lock, CLOCK_MONOTONIC, deadline)
                     : pthread_cond_wait(&store->work, &store->lock);
    bool goes_on = !STAILQ_EMPTY(&store->queued) || !store->closing;
    STAILQ_CONCAT(batch, &store->queued);
    pthread_mutex_unlock(&store->lock);
    return goes_on;
}

static void *run_writer(void *context)
{
    dg_store *store = context;
    groups batch = STAILQ_HEAD_INITIALIZER(batch);
    struct timespec quiet = {0};
    bool untidy = false;
    while (take_queued(store, &batch, untidy ? &quiet : NULL)) {
        untidy = !STAILQ_EMPTY(&batch);
        if (!untidy) {
            tidy(store);
            continue;
        }
        commit_batch(store, &batch);
        pthread_mutex_lock(&store->lock);
        STAILQ_CONCAT(&store->finished, &batch);
        pthread_mutex_unlock(&store->lock);
        eventfd_write(store->bell, 1);
        clock_gettime(CLOCK_MONOTONIC, &quiet);
        quiet.tv_sec += QUIET_SECONDS;
    }
    return NULL;
}

static group *take_finished(dg_store *store)
{
    pthread_mutex_lock(&store->lock);
    group *first = STAILQ_FIRST(&store->finished);
    if (first)
        STAILQ_REMOVE_HEAD(&store->finished, link);
    pthread_mutex_unlock(&store->lock);
    return first;
}

static void report_finished(evutil_socket_t bell, short what, void *context)
{
    (void)what;
    dg_store *store = context;
    eventfd_read(bell, &(eventfd_t){0});
    for (group *each = take_finished(store); each; each = take_finished(store)) {
        if (!--store->awaited)
            event_del(store->on_finished);
        if (each->done)
            each->done(each->context, each->outcome.cause == DG_OK ? NULL : &each->outcome);
        dg_arena_free(each->arena);
    }
}

/* Signals are the loop's business, so the writer starts with all of them blocked. */
static bool start_writer(dg_store *store, dg_error *error)
{
    store->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (store->bell < 0)
        return dg_fail(error, DG_UNAVAILABLE, "cannot start the journal: %s", strerror(errno));
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&store->writer, NULL, run_writer, store);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!failure)
        return true;
    close(store->bell);
    return dg_fail(error, DG_UNAVAILABLE, "cannot start the journal: %s", strerror(failure));
}

dg_store *dg_store_open(struct event_base *loop, const char *folder, dg_store_mode mode,
                        dg_error *error)
{
    dg_arena *arena = dg_arena_new();
    dg_store *store = DG_NEW(arena, dg_store);
    *store = (dg_store){.arena = arena,
                        .database_lock = PTHREAD_MUTEX_INITIALIZER,
                        .database = dg_database_open(arena, folder, mode, DG_TABLES_SCHEMA, error),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .work = PTHREAD_COND_INITIALIZER,
                        .queued = STAILQ_HEAD_INITIALIZER(store->queued),
                        .finished = STAILQ_HEAD_INITIALIZER(store->finished)};
    if (!store->database || !start_writer(store, error)) {
        dg_arena_free(arena);
        return NULL;
    }
    store->on_finished =
        dg_allocated(event_new(loop, store->bell, EV_READ | EV_PERSIST, report_finished, store));
    tidy(store);
    return store;
}

void dg_store_close(dg_store *store)
{
    if (!store)
        return;
    pthread_mutex_lock(&store->lock);
    store->closing = true;
    pthread_cond_signal(&store->work);
    pthread_mutex_unlock(&store->lock);
    pthread_join(store->writer, NULL);

    for (group *each = take_finished(store); each; each = take_finished(store))
        dg_arena_free(each->arena);
    if (store->staged)
        dg_arena_free(store->staged->arena);
    event_free(store->on_finished);
    close(store->bell);
    dg_arena_free(store->arena);
}

bool dg_store_each_entity(dg_store *store, void (*visit)(void *context, const dg_entity_row *),
                          void *context, dg_error *error)
{
    pthread_mutex_lock(&store->database_lock);
    bool complete = dg_tables_each_entity(store->database, visit, context, error);
    pthread_mutex_unlock(&store->database_lock);
    return complete;
}

bool dg_store_each_open_operation(dg_store *store,
                                  void (*visit)(void *context, const dg_operation_row *),
                                  void *context, dg_error *error)
{
    pthread_mutex_lock(&store->database_lock);
    bool complete = dg_tables_each_open_operation(store->database, visit, context, error);
    pthread_mutex_unlock(&store->database_lock);
    return complete;
}

static group *staged_group(dg_store *store)
{
    if (!store->staged) {
        dg_arena *arena = dg_arena_new();
        store->staged = DG_NEW(arena, group);
        store->staged->arena = arena;
    }
    return store->staged;
}

void dg_store_put_operation(dg_store *store, const dg_operation_row *row)
{
    group *staged = staged_group(store);
    dg_arena *arena = staged->arena;
    dg_operation_row copy = {dg_copy(arena, row->id), dg_copy(arena, row->provider),
                             dg_copy(arena, row->user), dg_copy(arena, row->status),
                             dg_copy(arena, row->document)};
    DG_PUSH(arena, staged->writes, (dg_write){DG_PUT_OPERATION, .operation = copy});
}

static dg_entity_row copy_entity(dg_arena *arena, const dg_entity_row *row)
{
    dg_entity_row copy = {.kind = dg_copy(arena, row->kind),
                          .id = dg_copy(arena, row->id),
                          .native_id = dg_copy(arena, row->native_id),
                          .owner = dg_copy(arena, row->owner),
                          .message = dg_copy(arena, row->message)};
    DG_EACH (pair, row->attributes)
        DG_PUSH(arena, copy.attributes,
                (dg_pair){dg_copy(arena, pair->name), dg_copy(arena, pair->value)});
    return copy;
}

void dg_store_put_entity(dg_store *store, const dg_entity_row *row)
{
    group *staged = staged_group(store);
    DG_PUSH(staged->arena, staged->writes,
            (dg_write){DG_PUT_ENTITY, .entity = copy_entity(staged->arena, row)});
}

void dg_store_drop_entity(dg_store *store, const char *kind, const char *id)
{
    group *staged = staged_group(store);
    dg_entity_row key = copy_entity(staged->arena, &(dg_entity_row){.kind = kind, .id = id});
    DG_PUSH(staged->arena, staged->writes, (dg_write){DG_DROP_ENTITY, .entity = key});
}

void dg_store_commit(dg_store *store, void (*done)(void *context, const dg_error *), void *context)
{
    group *staged = staged_group(store);
    store->staged = NULL;
    staged->done = done;
    staged->context = context;
    if (!store->awaited++)
        event_add(store->on_finished, NULL);
    pthread_mutex_lock(&store->lock);
    STAILQ_INSERT_TAIL(&store->queued, staged, link);
    pthread_cond_signal(&store->work);
    pthread_mutex_unlock(&store->lock);
}
