/* Operations' rows: written, found, and adopted under a lease. */
#include "store/state.h"

#include "base/clock.h"
#include "base/sort.h"

#include <math.h>
#include <stdlib.h>

const char *const DG_ENDING_NAMES[] = {"done", "undone", "failed", "cancelled", "abandoned"};
static const double SLOWEST_HEARTBEAT = 1;

#define COLUMNS_WITH(document)                                                                     \
    "id, provider, \"user\", status, " document ", created, updated, holder, restored"
#define COLUMNS COLUMNS_WITH("document")
#define IS_GONE(gateway) gateway " <> $1 AND " gateway " NOT IN (SELECT id FROM gateways)"

/* $9 is NULL for one that has ended. What a live gateway holds, no other can write. */
static const char PUT[] =
    "INSERT INTO operations VALUES ($3, $4, $5, $6, $7, $7, $9 || $1, 0, $8)"
    " ON CONFLICT (id) DO UPDATE SET provider = $4, \"user\" = $5, status = $6, updated = $7,"
    " holder = excluded.holder, restored = 0, document = excluded.document WHERE NOT EXISTS"
    " (SELECT 1 FROM gateways WHERE gateways.id = operations.holder AND gateways.id <> $1)";
/* A row shrinks to a fraction when its operation ends. In SQLite it then moves, or it would keep a
 * page nearly to itself, for as long as it is kept. */
static const char MOVE_ENDED[] =
    "REPLACE INTO operations VALUES ($3, $4, $5, $6,"
    " coalesce((SELECT created FROM operations WHERE id = $3), $7), $7, NULL, 0, $8)";

static const char END_LEASES[] =
    "DELETE FROM gateways WHERE expires < extract(epoch FROM clock_timestamp())";
static const char DROP_LOOSE_RECORDS[] =
    "UPDATE records SET document = NULL, operation = NULL, writer = '', revision = $2, updated = $3"
    " WHERE operation IS NOT NULL AND " IS_GONE(
        "writer") " AND NOT EXISTS"
                  " (SELECT 1 FROM operations WHERE id = operation AND holder IS NOT NULL)";
static const char ORPHANS[] = "SELECT " COLUMNS " FROM operations"
                              " WHERE holder IS NOT NULL AND " IS_GONE("holder");
/* A try whose outcome was never learnt may have made it this gateway's already. */
static const char TAKE[] = "UPDATE operations SET holder = $1"
                           " WHERE id = $2 AND holder IN ($1, $3) RETURNING " COLUMNS;

static dg_operation_row row_of(const char *const *columns)
{
    return (dg_operation_row){.id = columns[0],
                              .provider = columns[1],
                              .user = columns[2],
                              .status = columns[3],
                              .document = columns[4],
                              .created = dg_sql_seconds(columns[5]),
                              .updated = dg_sql_seconds(columns[6]),
                              .holder = columns[7],
                              .restored = dg_sql_number(columns[8])};
}

static void add_rows(dg_arena *arena, dg_operation_rows *to, dg_rows rows)
{
    DG_EACH (columns, rows)
        DG_PUSH(arena, *to, row_of(*columns));
}

/* DG_ENDINGS for an open one. */
static size_t ending_of(const char *status)
{
    size_t ending = 0;
    while (ending < DG_ENDINGS && !dg_same(status, DG_ENDING_NAMES[ending]))
        ending++;
    return ending;
}

size_t dg_store_count_ended(const dg_store *store, size_t ending)
{
    return store->ended[ending];
}

void dg_store_put_operation(dg_store *store, const dg_operation_row *row)
{
    dg_arena *arena = dg_store_next_round(store)->arena;
    size_t ending = ending_of(row->status);
    bool has_ended = ending < DG_ENDINGS;
    if (has_ended)
        store->ended[ending]++;
    dg_store_stage(store, &(dg_write){.name = row->id,
                                      .sql = has_ended && !store->shared ? MOVE_ENDED : PUT,
                                      .values = {[2] = row->id,
                                                 row->provider,
                                                 row->user,
                                                 row->status,
                                                 dg_sql_time_ago(arena, 0),
                                                 row->document,
                                                 has_ended ? NULL : ""}});
}

typedef struct {
    dg_job job;
    const char *sql;
    const char *values[DG_MOST_VALUES];
    bool hopeless; /* it asks for what is not text */
    dg_operation_rows rows;
    void (*done)(void *context, const dg_operation_rows *rows, const dg_error *error);
    void *context;
} search;

static void run_search(dg_job *job, const dg_round *round, const dg_session *session)
{
    search *self = (search *)job;
    if (!self->hopeless)
        add_rows(round->arena, &self->rows,
                 dg_sql_rows(session->database, round->arena, self->sql, self->values));
}

static void report_search(dg_job *job, const dg_error *error)
{
    const search *self = (search *)job;
    self->done(self->context, error ? NULL : &self->rows, error);
}

void dg_store_find_operations(dg_store *store, const dg_operation_filter *filter,
                              void (*done)(void *context, const dg_operation_rows *rows,
                                           const dg_error *error),
                              void *context)
{
    const dg_pair conditions[] = {
        {" AND id = $1", filter->id},
        {" AND provider = $2", filter->provider},
        {" AND \"user\" = $3", filter->user},
        {" AND status = $4", filter->status},
        {" AND (created, id) < (SELECT created, id FROM operations WHERE id = $5)",
         filter->before}};
    search *self =
        dg_store_add_job(store, sizeof *self, (dg_job){.run = run_search, .finish = report_search});
    dg_buffer sql = {.arena = store->next->arena};
    dg_appendf(&sql, "SELECT " COLUMNS_WITH("%s") " FROM operations WHERE true",
               filter->without_documents ? "''" : "document");
    for (size_t i = 0; i < DG_COUNT(conditions); i++)
        if (conditions[i].value) {
            dg_append(&sql, conditions[i].name);
            self->values[i] = dg_copy(sql.arena, conditions[i].value);
            self->hopeless = self->hopeless || !dg_is_text(dg_text_of(conditions[i].value));
        }
    if (filter->open) /* Said plainly, SQLite would read all by age, to spare sorting the few. */
        dg_append(&sql, " AND id IN (SELECT id FROM operations WHERE holder IS NOT NULL)");
    dg_append(&sql, " ORDER BY created DESC, id DESC");
    if (filter->limit)
        dg_append(&sql, " LIMIT $6");
    self->values[DG_COUNT(conditions)] = dg_sql_spell(sql.arena, (long long)filter->limit);
    self->sql = dg_buffer_string(&sql);
    self->done = done;
    self->context = context;
}

/* A turn of the heartbeat. It takes the orphans that were chosen from the last turn's, if any;
 * otherwise it ends the leases that have run out, and lists the orphans. */
typedef struct {
    dg_job job;
    dg_store *store;
    dg_operation_rows chosen, rows;
} beat;

static void list_orphans(beat *self, const dg_round *round, const dg_session *session)
{
    dg_database *database = session->database;
    if (database->shared) {
        /* After an outage of the database, the others get time to come back too. */
        if (!database->reconnected_at || dg_now() > database->reconnected_at + round->lease)
            dg_sql(database, END_LEASES, NULL);
        dg_sql(database, DROP_LOOSE_RECORDS,
               DG_VALUES(session->gateway, round->revision, dg_sql_time_ago(round->arena, 0)));
    }
    add_rows(round->arena, &self->rows,
             dg_sql_rows(database, round->arena, ORPHANS, DG_VALUES(session->gateway)));
}

static void run_beat(dg_job *job, const dg_round *round, const dg_session *session)
{
    beat *self = (beat *)job;
    self->rows = (dg_operation_rows){0};
    if (!self->chosen.count)
        list_orphans(self, round, session);
    DG_EACH (orphan, self->chosen)
        add_rows(round->arena, &self->rows,
                 dg_sql_rows(session->database, round->arena, TAKE,
                             DG_VALUES(session->gateway, orphan->id, orphan->holder)));
}

static void finish_beat(dg_job *job, const dg_error *error);

static void start_beat(dg_store *store, const dg_operation_rows *chosen)
{
    beat *self = dg_store_add_job(store, sizeof *self,
                                  (dg_job){.writes = true, .run = run_beat, .finish = finish_beat});
    dg_arena *arena = store->next->arena;
    self->store = store;
    DG_EACH (orphan, *chosen)
        DG_PUSH(arena, self->chosen,
                {.id = dg_copy(arena, orphan->id), .holder = dg_copy(arena, orphan->holder)});
    store->beating = true;
}

static int compare_ages(const void *one, const void *other)
{
    double difference =
        ((const dg_operation_row *)one)->created - ((const dg_operation_row *)other)->created;
    return DG_COMPARE(difference, 0);
}

static void choose(dg_store *store, dg_operation_rows *orphans)
{
    size_t count = 0;
    DG_EACH (orphan, *orphans)
        if (store->heir.can_run(store->heir.context, orphan))
            orphans->items[count++] = *orphan;
    orphans->count = count;
    if (!count)
        return;
    qsort(orphans->items, count, sizeof *orphans->items, compare_ages);
    start_beat(store, orphans);
}

static void finish_beat(dg_job *job, const dg_error *error)
{
    beat *self = (beat *)job;
    dg_store *store = self->store;
    store->beating = false;
    if (error && self->chosen.count)
        start_beat(store, &self->chosen);
    else if (!error && !self->chosen.count)
        choose(store, &self->rows);
    else if (!error)
        DG_EACH (adopted, self->rows)
            store->heir.resume(store->heir.context, adopted);
    if (store->shared || error)
        dg_timer_set(store->heartbeat, fmin(store->lease / 4, SLOWEST_HEARTBEAT));
}

static void on_heartbeat(void *context)
{
    dg_store *store = context;
    if (store->beating)
        dg_timer_set(store->heartbeat, fmin(store->lease / 4, SLOWEST_HEARTBEAT));
    else
        start_beat(store, &(dg_operation_rows){0});
}

void dg_store_adopt(dg_store *store, const dg_heir *heir)
{
    bool first = !store->heartbeat;
    store->heir = *heir;
    store->lease = heir->lease > 0 ? heir->lease : store->lease;
    if (first)
        store->heartbeat = dg_timer_new(store->arena, store->loop, on_heartbeat, store);
    on_heartbeat(store);
    if (first)
        dg_store_flush(store);
}

bool dg_store_holds_lease(const dg_store *store)
{
    return !store->shared || dg_lease_clock() < store->safe_until;
}

unsigned dg_store_term(const dg_store *store)
{
    return store->term;
}

long long dg_store_revision(const dg_store *store)
{
    return store->revision;
}
