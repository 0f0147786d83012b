/* Gathers what the loop asks into rounds, sends them off one at a time, and acts on how they went.
 */
#include "store/state.h"

#include "base/clock.h"
#include "base/log.h"

static const double DEFAULT_LEASE = 15;
static const double RETRY_AFTER = 0.25;
static const double READERS_PATIENCE = 2;
static const double LINGER_TIME = 0.005;

enum {
    WRITES_WORTH_A_ROUND = 16
};

static void free_round(dg_round *round)
{
    if (!round)
        return;
    dg_table_clear(&round->writes_by_name, NULL);
    dg_arena_free(round->arena);
}

static dg_round *gathering_round(dg_store *store)
{
    if (!store->next) {
        dg_arena *arena = dg_arena_new();
        store->next = DG_NEW(arena, dg_round);
        store->next->arena = arena;
    }
    return store->next;
}

/* A round waits for the rest of the loop's turn, unless it has enough. Otherwise a crowd of
 * operations would move as one, and loop and database would each wait while the other works. */
dg_round *dg_store_next_round(dg_store *store)
{
    dg_round *round = gathering_round(store);
    if (!store->away)
        event_active(round->writes.count < WRITES_WORTH_A_ROUND ? store->starter : store->hurry,
                     EV_TIMEOUT, 0);
    return round;
}

dg_write *dg_store_staged(const dg_store *store, const char *name)
{
    return store->next ? dg_table_get(&store->next->writes_by_name, name) : NULL;
}

/* A write that replaces another stands for both. */
static void merge(dg_round *round, dg_write *newer, const dg_write *older)
{
    newer->provisional = newer->provisional && older->provisional;
    newer->before = newer->provisional ? dg_copy(round->arena, older->before) : NULL;
}

static void add_write(dg_round *round, const dg_write *write)
{
    dg_arena *arena = round->arena;
    dg_write copy = *write;
    copy.name = dg_copy(arena, write->name);
    copy.key = dg_copy(arena, write->key);
    copy.document = dg_copy(arena, write->document);
    copy.before = dg_copy(arena, write->before);
    for (size_t i = 0; i < DG_MOST_VALUES; i++)
        copy.values[i] =
            write->values[i] == write->document ? copy.document : dg_copy(arena, write->values[i]);
    dg_write *place = dg_table_get(&round->writes_by_name, copy.name);
    if (place) {
        merge(round, &copy, place);
    } else {
        place = DG_NEW(arena, dg_write);
        dg_table_put(&round->writes_by_name, copy.name, place);
        DG_PUSH(arena, round->writes, place);
    }
    *place = copy;
    round->transacts = true;
}

/* Writes that nobody awaits leave with the next that somebody does, which may replace them, or else
 * after a moment. On a shared database another gateway may be awaiting any. */
static void linger(dg_store *store)
{
    if (!evtimer_pending(store->starter, NULL))
        dg_timer_set(store->starter, store->shared ? 0 : LINGER_TIME);
}

void dg_store_stage(dg_store *store, const dg_write *write)
{
    add_write(gathering_round(store), write);
    if (!store->away)
        linger(store);
}

void *dg_store_add_job(dg_store *store, size_t size, dg_job head)
{
    dg_round *round = dg_store_next_round(store);
    dg_job *job = dg_alloc(round->arena, size);
    *job = head;
    DG_PUSH(round->arena, round->jobs, job);
    round->transacts = round->transacts || head.writes;
    return job;
}

static void send_off(void *context)
{
    dg_store *store = context;
    if (store->away || !store->next)
        return;
    event_del(store->starter);
    event_del(store->hurry);
    store->away = store->next;
    store->next = NULL;
    store->away->lease = store->lease;
    dg_log_flush(); /* so that a crash leaves no commit without its audit line */
    dg_worker_give(store->worker, store->away);
}

static void release_readers(dg_round *round)
{
    size_t count = round ? round->readers.count : 0;
    if (count)
        round->readers.count = 0;
    for (size_t i = 0; i < count; i++)
        round->readers.items[i].done(round->readers.items[i].context);
}

static void on_impatience(void *context)
{
    dg_store *store = context;
    store->stalled = true;
    release_readers(store->away);
    release_readers(store->next);
}

/* Keeps for the next round what must not be lost, and takes back the rest. */
static void salvage(dg_store *store, const dg_round *round)
{
    DG_EACH (write, round->writes) {
        dg_write *newer = dg_store_staged(store, (*write)->name);
        if (newer)
            merge(store->next, newer, *write);
        else if ((*write)->provisional)
            dg_records_take_back(store, *write);
        else if (!round->deposed)
            add_write(gathering_round(store), *write);
    }
    gathering_round(store)->transacts = true;
}

static void note_outcome(dg_store *store, const dg_round *round)
{
    if (round->failure.cause && !store->trouble.cause)
        dg_log_line(DG_ERROR, "journal", NULL, "the journal cannot be written: %s",
                    round->failure.message);
    if (!round->failure.cause && store->trouble.cause)
        dg_log_line(DG_INFO, "journal", NULL, "the journal can be written again");
    store->trouble.cause = DG_OK;
    if (round->failure.cause) {
        /* Clients see this, so it names no file or host. */
        dg_fail(&store->trouble, DG_UNAVAILABLE, "the journal cannot be written at present");
        return;
    }
    store->revision = dg_sql_number(round->revision);
    /* The last quarter is for a call that has left to arrive, and for clocks that differ. */
    store->safe_until = round->began_at + round->lease * 3 / 4;
}

static void finish_jobs(dg_store *store, const dg_round *round)
{
    dg_error unread;
    DG_EACH (job, round->jobs) {
        if ((*job)->failure && !store->unreadable)
            dg_log_line(DG_ERROR, "journal", NULL, "the journal cannot be read: %s",
                        (*job)->failure->message);
        if (!(*job)->writes)
            store->unreadable = (*job)->failure;
        if ((*job)->failure)
            dg_fail(&unread, DG_UNAVAILABLE, "the journal cannot be read at present");
        bool unwritten = (*job)->writes && store->trouble.cause;
        (*job)->finish(*job, (*job)->failure ? &unread : unwritten ? &store->trouble : NULL);
    }
}

/* All that was staged under the old lease is void, the next round's too. Returns that round. */
static dg_round *step_down(dg_store *store)
{
    dg_round *void_round = gathering_round(store);
    store->next = NULL;
    store->term++;
    store->safe_until = 0;
    void_round->deposed = true;
    salvage(store, void_round);
    DG_EACH (job, void_round->jobs)
        (*job)->failure = (*job)->writes ? NULL : &store->trouble;
    if (store->heir.deposed)
        store->heir.deposed(store->heir.context);
    return void_round;
}

/* A database that has just failed is given a pause, unless readers wait for it. */
static void carry_on(dg_store *store)
{
    if (store->stalled)
        release_readers(gathering_round(store));
    bool has_readers = store->next && store->next->readers.count;
    if (has_readers)
        dg_timer_set(store->impatience, READERS_PATIENCE);
    else
        event_del(store->impatience);
    if (store->next && !has_readers && (store->trouble.cause || store->stalled))
        dg_timer_set(store->starter, RETRY_AFTER);
    else if (store->next && !has_readers && !store->next->jobs.count)
        linger(store);
    else
        send_off(store);
}

static void finish_round(void *context)
{
    dg_store *store = context;
    dg_round *round = store->away;
    if (round->transacts)
        note_outcome(store, round);
    dg_round *void_round = round->deposed ? step_down(store) : NULL;
    if (round->failure.cause)
        salvage(store, round);
    dg_records_take_news(store, round);
    store->stalled = store->shared && !round->caught_up;
    finish_jobs(store, round);
    if (void_round)
        finish_jobs(store, void_round);
    release_readers(round);
    release_readers(void_round);
    store->away = NULL;
    free_round(void_round);
    free_round(round);

    carry_on(store);
}

void dg_store_flush(dg_store *store)
{
    send_off(store);
    while (store->away) {
        dg_worker_await(store->worker);
        finish_round(store);
    }
}

bool dg_store_is_shared(const dg_store *store)
{
    return store->shared;
}

bool dg_store_is_current(const dg_store *store)
{
    return !store->stalled;
}

bool dg_store_is_writable(const dg_store *store, dg_error *error)
{
    if (store->trouble.cause)
        *error = store->trouble;
    return !store->trouble.cause;
}

typedef struct {
    dg_job job;
    void (*done)(void *context, const dg_error *);
    void *context;
    const dg_error *refusal;
} commit;

static void report_commit(dg_job *job, const dg_error *error)
{
    const commit *self = (commit *)job;
    if (self->done)
        self->done(self->context, self->refusal ? self->refusal : error);
}

void dg_store_commit(dg_store *store, void (*done)(void *context, const dg_error *), void *context)
{
    commit *self =
        dg_store_add_job(store, sizeof *self, (dg_job){.writes = true, .finish = report_commit});
    self->done = done;
    self->context = context;
    self->refusal = store->next->refusal;
    store->next->refusal = NULL;
}

void dg_store_catch_up(dg_store *store, void (*done)(void *context), void *context)
{
    if (!store->shared || store->stalled) {
        done(context);
        return;
    }
    dg_round *round = dg_store_next_round(store);
    DG_PUSH(round->arena, round->readers, {done, context});
    if (!evtimer_pending(store->impatience, NULL))
        dg_timer_set(store->impatience, READERS_PATIENCE);
}

static void free_store(dg_store *store)
{
    dg_records_free(store);
    dg_arena_free(store->arena);
}

dg_store *dg_store_open(struct event_base *loop, const char *state, dg_store_mode mode,
                        dg_error *error)
{
    dg_arena *arena = dg_arena_new();
    dg_store *store = DG_NEW(arena, dg_store);
    *store = (dg_store){.arena = arena,
                        .loop = loop,
                        .starter = dg_timer_new(arena, loop, send_off, store),
                        .hurry = dg_timer_new(arena, loop, send_off, store),
                        .impatience = dg_timer_new(arena, loop, on_impatience, store),
                        .lease = DEFAULT_LEASE};
    event_priority_set(store->hurry, 0);
    if (dg_store_connect(store, state, mode, error))
        store->worker = dg_worker_start(arena, loop, &store->session, finish_round, store, error);
    if (store->worker)
        return store;
    free_store(store);
    return NULL;
}

/* Runs the round that is away, or else the next, with nobody to tell. */
static void finish_quietly(dg_store *store)
{
    if (!store->away && store->next)
        store->next->jobs.count = 0;
    send_off(store);
    dg_round *round = store->away;
    if (!round)
        return;
    dg_worker_await(store->worker);
    store->away = NULL;
    if (round->transacts)
        note_outcome(store, round);
    if (round->deposed) {
        free_round(store->next);
        store->next = NULL;
    } else if (round->failure.cause) {
        salvage(store, round);
    }
    free_round(round);
}

void dg_store_close(dg_store *store)
{
    if (!store)
        return;
    dg_records_free(store);
    store->closing = true;
    dg_log_flush();
    if (store->away)
        finish_quietly(store);
    finish_quietly(store);
    if (store->next && store->next->writes.count)
        dg_log_line(DG_ERROR, "journal", NULL,
                    "%zu changes to the journal are lost; the next start will find them out anew",
                    store->next->writes.count);
    free_round(store->next);
    if (!store->trouble.cause)
        dg_session_leave(&store->session, store->lease);
    dg_arena_free(store->arena);
}
