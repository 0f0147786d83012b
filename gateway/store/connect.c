/* From the configuration's `state` to a database: to serve from, to inspect, or to back up. */
#include "store/schema.h"
#include "store/state.h"

static bool is_url(const char *state)
{
    return state && (dg_after(state, "postgresql://") || dg_after(state, "postgres://"));
}

static bool load_records(dg_store *store, dg_session *session, dg_error *error)
{
    dg_round round = {.arena = dg_arena_new()};
    dg_session_read_news(session, &round);
    dg_records_take_news(store, &round);
    dg_arena_free(round.arena);
    return dg_database_clear(session->database, error);
}

/* Reads a shared database's records, and leaves it as it is. */
static bool copy_records(dg_store *store, const char *url, dg_error *error)
{
    dg_arena *scratch = dg_arena_new();
    dg_database *database = dg_postgres_open(scratch, url, error);
    int format = database ? database->driver->format(database, scratch) : 0;
    bool copied =
        database && (format && dg_database_accept(database, format)
                         ? load_records(store, &(dg_session){database, .adrift = true}, error)
                         : dg_database_clear(database, error));
    dg_arena_free(scratch);
    return copied;
}

bool dg_store_connect(dg_store *store, const char *state, dg_store_mode mode, dg_error *error)
{
    store->shared = is_url(state) && mode == DG_STORE_SERVE;
    dg_database *database =
        store->shared ? dg_postgres_open(store->arena, state, error)
                      : dg_sqlite_open(store->arena, is_url(state) ? NULL : state, mode, error);
    if (!database)
        return false;
    store->session.database = database;
    dg_arena *scratch = dg_arena_new();
    dg_session_join(&store->session, scratch, store->lease);
    if (state && !is_url(state) && mode == DG_STORE_SERVE)
        dg_sqlite_scrub_once(database, scratch);
    dg_arena_free(scratch);
    if (!load_records(store, &store->session, error))
        return false;
    if (database->driver->rest)
        database->driver->rest(database);
    return store->shared || !is_url(state) || copy_records(store, state, error);
}

bool dg_store_back_up(const char *state, const char *folder, dg_error *error)
{
    if (!state || is_url(state))
        return dg_fail(error, DG_INVALID, "%s",
                       state ? "the state is in PostgreSQL: back it up with pg_dump"
                             : "the configuration has no state folder");
    dg_arena *scratch = dg_arena_new();
    dg_database *copy = dg_sqlite_open(scratch, state, DG_STORE_INSPECT, error);
    if (copy && !copy->driver->format(copy, scratch) && dg_database_ok(copy))
        dg_fail(&copy->error, DG_MISSING, "%s: holds no journal", state);
    if (copy && dg_database_ok(copy)) {
        dg_schema_update(copy, scratch);
        /* So that it is known for a copy, wherever it is put. */
        dg_sql(copy, "UPDATE journal SET birthplace = NULL", NULL);
    }
    bool saved = copy && dg_database_clear(copy, error) && dg_sqlite_save(copy, folder, error);
    dg_arena_free(scratch);
    return saved;
}
