/* The journal in PostgreSQL. Statements travel several to a message, with their values quoted by
 * libpq. That saves round trips, and the server's idle timer, which frees the others from a frozen
 * gateway, runs until a message has arrived whole; between those of a pipeline it does not. */
#include "store/database.h"

#include "base/clock.h"

#include <libpq-fe.h>
#include <math.h>
#include <poll.h>

static const double LONGEST_SILENCE = 20; /* seconds */

static const char *const KEYWORDS[] = {"connect_timeout", "fallback_application_name", "dbname",
                                       "client_encoding", NULL};

typedef struct {
    dg_database base;
    const char *url;
    PGconn *connection;
    dg_buffer unsent; /* in an arena of its own, if there is any */
} server;

static void hang_up(void *object)
{
    server *self = object;
    PQfinish(self->connection);
    self->connection = NULL;
}

static void fail(server *self, const char *cause)
{
    dg_fail(&self->base.error, DG_UNAVAILABLE, "%s: %.*s", self->base.name,
            (int)strcspn(cause, "\n"), cause);
}

static void cut_off(server *self, const char *cause)
{
    fail(self, cause);
    self->base.cut_off = true;
    hang_up(self);
}

static void ignore_notice(void *context, const char *notice)
{
    (void)context, (void)notice;
}

static bool connect_to(server *self)
{
    self->connection =
        PQconnectdbParams(KEYWORDS, DG_VALUES("5", "dragoman", self->url, "UTF8", NULL), true);
    if (PQstatus(self->connection) != CONNECTION_OK || PQsetnonblocking(self->connection, true)) {
        cut_off(self, PQerrorMessage(self->connection));
        return false;
    }
    PQsetNoticeProcessor(self->connection, ignore_notice, NULL);
    return true;
}

static bool reconnect(server *self)
{
    self->base.reconnected_at = dg_now();
    return connect_to(self);
}

/* Moves bytes both ways until a result is ready. */
static bool await_result(server *self)
{
    PGconn *connection = self->connection;
    for (int unsent; (unsent = PQflush(connection)) || PQisBusy(connection);) {
        struct pollfd socket = {PQsocket(connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        bool silent = unsent >= 0 && !poll(&socket, 1, (int)(LONGEST_SILENCE * 1000));
        if (silent || unsent < 0 || !PQconsumeInput(connection)) {
            cut_off(self, silent ? "does not answer" : PQerrorMessage(connection));
            return false;
        }
    }
    return true;
}

static dg_rows read_rows(dg_arena *arena, const PGresult *result)
{
    dg_rows rows = {0};
    for (int row = 0; row < PQntuples(result); row++) {
        const char **columns = DG_NEW_ARRAY(arena, const char *, (size_t)PQnfields(result));
        for (int i = 0; i < PQnfields(result); i++)
            if (!PQgetisnull(result, row, i))
                columns[i] = dg_copy(arena, PQgetvalue(result, row, i));
        DG_PUSH(arena, rows, columns);
    }
    return rows;
}

/* `rows` gets those of the last statement. */
static void exchange(server *self, const char *statements, dg_arena *arena, dg_rows *rows)
{
    if (!PQsendQuery(self->connection, statements)) {
        cut_off(self, PQerrorMessage(self->connection));
        return;
    }
    for (PGresult *result; await_result(self) && (result = PQgetResult(self->connection));) {
        const char *severity = PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);
        bool refused = dg_same(severity, "ERROR");
        bool broken = !refused && PQresultStatus(result) == PGRES_FATAL_ERROR;
        if (refused)
            fail(self, PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
        else if (broken)
            cut_off(self, PQresultErrorMessage(result));
        else if (rows)
            *rows = read_rows(arena, result);
        PQclear(result);
        if (broken)
            return;
    }
}

static void forget_unsent(server *self)
{
    dg_arena_free(self->unsent.arena);
    self->unsent = (dg_buffer){0};
}

static void append_value(server *self, const char *value)
{
    char *quoted = value ? PQescapeLiteral(self->connection, value, strlen(value)) : NULL;
    if (value && !quoted)
        dg_fail(&self->base.error, DG_INVALID, "%s: a value is not UTF-8 text", self->base.name);
    dg_append(&self->unsent, quoted ? quoted : "NULL");
    PQfreemem(quoted);
}

static void append_statement(server *self, const char *sql, const char *const *values)
{
    if (!self->unsent.arena)
        self->unsent.arena = dg_arena_new();
    for (const char *mark; values && (mark = strchr(sql, '$')); sql = mark + 2) {
        dg_append_text(&self->unsent, (dg_text){sql, (size_t)(mark - sql)});
        append_value(self, values[mark[1] - '1']);
    }
    dg_append(&self->unsent, sql);
    dg_append(&self->unsent, ";");
}

static void run(dg_database *database, const char *sql, const char *const *values, dg_arena *arena,
                dg_rows *rows)
{
    server *self = (server *)database;
    if (!self->connection && !reconnect(self))
        return;
    append_statement(self, sql, values);
    if (rows && dg_database_ok(database))
        exchange(self, dg_buffer_string(&self->unsent), arena, rows);
    if (rows || !dg_database_ok(database))
        forget_unsent(self);
}

static void begin(dg_database *database, double patience)
{
    dg_arena *scratch = dg_arena_new();
    dg_sql(database,
           "BEGIN ISOLATION LEVEL READ COMMITTED;"
           "SET LOCAL idle_in_transaction_session_timeout = $1;"
           "SELECT set_config('synchronous_commit', 'local', true)"
           " WHERE current_setting('synchronous_commit') = 'off';"
           "SELECT pg_advisory_xact_lock($2)",
           DG_VALUES(dg_sql_spell(scratch, llround(patience * 1000)),
                     dg_sql_spell(scratch, DG_APPLICATION_ID)));
    dg_arena_free(scratch);
}

static void end(dg_database *database)
{
    server *self = (server *)database;
    dg_sql(database, "COMMIT", NULL);
    if (dg_database_ok(database))
        exchange(self, dg_buffer_string(&self->unsent), NULL, NULL);
    forget_unsent(self);
    if (self->connection && PQtransactionStatus(self->connection) != PQTRANS_IDLE)
        exchange(self, "ROLLBACK", NULL, NULL);
}

static int format(dg_database *database, dg_arena *arena)
{
    /* Unlike to_regclass(), this is sure to see what another gateway has just made. */
    if (!dg_sql_value(database, arena,
                      "SELECT 1 FROM pg_tables"
                      " WHERE schemaname = current_schema() AND tablename = 'journal'",
                      NULL))
        return 0;
    return (int)dg_sql_number(dg_sql_value(database, arena, "SELECT format FROM journal", NULL));
}

static const char *birthplace(dg_database *database, dg_arena *arena)
{
    return dg_sql_value(database, arena,
                        "SELECT concat_ws(' ', system_identifier, 'journal'::regclass::oid, oid)"
                        " FROM pg_control_system(), pg_database WHERE datname = current_database()",
                        NULL);
}

static const char *finishing_touches(dg_arena *arena)
{
    (void)arena;
    return "CREATE INDEX records_by_revision ON records (revision);"
           "CREATE INDEX records_tied ON records (operation) WHERE operation IS NOT NULL;"
           "CREATE INDEX records_gone ON records (updated) WHERE document IS NULL";
}

static const dg_driver DRIVER = {run, begin, end, format, birthplace, NULL, finishing_touches};

dg_database *dg_postgres_open(dg_arena *arena, const char *url, dg_error *error)
{
    /* libpq's own account of a bad URL may quote the password. */
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    if (!options) {
        dg_fail(error, DG_INVALID, "state: is not a valid PostgreSQL URL");
        return NULL;
    }
    PQconninfoFree(options);
    server *self = DG_NEW(arena, server);
    self->base = (dg_database){.driver = &DRIVER, .name = "PostgreSQL", .shared = true};
    self->url = dg_copy(arena, url);
    dg_arena_defer(arena, hang_up, self);
    if (connect_to(self) &&
        !dg_same(PQparameterStatus(self->connection, "server_encoding"), "UTF8"))
        fail(self, "the database's encoding must be UTF8");
    return dg_database_clear(&self->base, error) ? &self->base : NULL;
}
