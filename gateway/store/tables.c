#include "store/tables.h"

#include <jansson.h>
#include <stdlib.h>
#include <time.h>

static const time_t RETENTION = (time_t)30 * 24 * 3600;

/* Times are seconds since 1970. */
const char DG_TABLES_SCHEMA[] =
    "CREATE TABLE operations (id TEXT NOT NULL PRIMARY KEY, provider TEXT, \"user\" TEXT,"
    " status TEXT NOT NULL, document TEXT, created BIGINT NOT NULL, updated BIGINT NOT NULL);"
    "CREATE INDEX operations_by_status ON operations (status, updated);"
    "CREATE TABLE entities (kind TEXT NOT NULL, id TEXT NOT NULL, native_id TEXT, owner TEXT,"
    " message TEXT, attributes TEXT NOT NULL, PRIMARY KEY (kind, id));";

/* SQLite numbers $N in order of first appearance, so they must appear in order. */
static const char PUT_OPERATION[] =
    "INSERT INTO operations (id, provider, \"user\", status, document, created, updated)"
    " VALUES ($1, $2, $3, $4, $5, $6, $6) ON CONFLICT (id) DO UPDATE"
    " SET provider = $2, \"user\" = $3, status = $4, document = $5, updated = $6";
static const char PUT_ENTITY[] =
    "INSERT INTO entities (kind, id, native_id, owner, message, attributes)"
    " VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (kind, id) DO UPDATE"
    " SET native_id = $3, owner = $4, message = $5, attributes = $6";
static const char DROP_ENTITY[] = "DELETE FROM entities WHERE kind = $1 AND id = $2";
static const char PRUNE[] =
    "DELETE FROM operations WHERE status IN ('done', 'undone', 'failed') AND updated < $1";
static const char OPEN_OPERATIONS[] =
    "SELECT id, provider, \"user\", status, document FROM operations"
    " WHERE status IN ('running', 'undoing') ORDER BY created, id";
static const char ENTITIES[] =
    "SELECT kind, id, native_id, owner, message, attributes FROM entities ORDER BY kind, id";

typedef struct {
    const char *sql;
    const char *const *values; /* one for each parameter */
    bool (*read_row)(sqlite3_stmt *row, void *context, dg_error *error);
    void *context;
} query;

static bool run(dg_database *database, query asked, dg_error *error)
{
    sqlite3_stmt *statement = NULL;
    int result = sqlite3_prepare_v2(database->sql, asked.sql, -1, &statement, NULL);
    int count = asked.values ? sqlite3_bind_parameter_count(statement) : 0;
    for (int i = 0; i < count && result == SQLITE_OK; i++)
        result = sqlite3_bind_text(statement, i + 1, asked.values[i], -1, SQLITE_STATIC);
    if (result == SQLITE_OK)
        do
            result = sqlite3_step(statement);
        while (result == SQLITE_ROW && asked.read_row &&
               asked.read_row(statement, asked.context, error));
    if (result == SQLITE_ROW)
        dg_fail(error, error->cause, "%s: %s", database->name, error->message);
    else if (result != SQLITE_DONE)
        dg_database_fail(database, error);
    sqlite3_finalize(statement);
    return result == SQLITE_DONE;
}

typedef struct {
    char digits[sizeof "-9223372036854775808"];
} timestamp;

static timestamp seconds_ago(time_t age)
{
    timestamp moment;
    (void)snprintf(moment.digits, sizeof moment.digits, "%lld", (long long)(time(NULL) - age));
    return moment;
}

static bool put_operation(dg_database *database, const dg_operation_row *row, dg_error *error)
{
    timestamp now = seconds_ago(0);
    const char *values[] = {row->id,     row->provider, row->user,
                            row->status, row->document, now.digits};
    return run(database, (query){.sql = PUT_OPERATION, .values = values}, error);
}

/* A JSON object on the heap, or NULL if some text is not UTF-8. */
static char *encode_attributes(const dg_pairs *attributes)
{
    json_t *object = dg_allocated(json_object());
    bool valid = true;
    DG_EACH (pair, *attributes)
        valid = valid && !json_object_set_new(object, pair->name, json_string(pair->value));
    char *encoded = valid ? json_dumps(object, JSON_COMPACT) : NULL;
    json_decref(object);
    return encoded;
}

static bool put_entity(dg_database *database, const dg_entity_row *row, dg_error *error)
{
    char *attributes = encode_attributes(&row->attributes);
    if (!attributes)
        return dg_fail(error, DG_UNAVAILABLE, "an attribute of %s is not UTF-8 text", row->id);
    const char *values[] = {row->kind,  row->id,      row->native_id,
                            row->owner, row->message, attributes};
    bool written = run(database, (query){.sql = PUT_ENTITY, .values = values}, error);
    free(attributes);
    return written;
}

bool dg_tables_write(dg_database *database, const dg_write *write, dg_error *error)
{
    if (write->type == DG_PUT_OPERATION)
        return put_operation(database, &write->operation, error);
    if (write->type == DG_PUT_ENTITY)
        return put_entity(database, &write->entity, error);
    const char *key[] = {write->entity.kind, write->entity.id};
    return run(database, (query){.sql = DROP_ENTITY, .values = key}, error);
}

bool dg_tables_prune(dg_database *database, dg_error *error)
{
    timestamp limit = seconds_ago(RETENTION);
    return run(database, (query){.sql = PRUNE, .values = (const char *[]){limit.digits}}, error);
}

static const char *column(sqlite3_stmt *row, int index)
{
    return (const char *)sqlite3_column_text(row, index);
}

typedef struct {
    void (*visit_entity)(void *context, const dg_entity_row *);
    void (*visit_operation)(void *context, const dg_operation_row *);
    void *context;
} visitor;

/* The pairs borrow from the object. */
static bool decode_attributes(dg_arena *arena, json_t *object, dg_pairs *attributes)
{
    for (void *each = json_object_iter(object); each; each = json_object_iter_next(object, each)) {
        dg_pair pair = {json_object_iter_key(each),
                        json_string_value(json_object_iter_value(each))};
        if (!pair.value)
            return false;
        DG_PUSH(arena, *attributes, pair);
    }
    return json_is_object(object);
}

static bool read_entity(sqlite3_stmt *row, void *context, dg_error *error)
{
    const visitor *to = context;
    dg_entity_row entity = {.kind = column(row, 0),
                            .id = column(row, 1),
                            .native_id = column(row, 2),
                            .owner = column(row, 3),
                            .message = column(row, 4)};
    dg_arena *scratch = dg_arena_new();
    json_t *object = json_loads(column(row, 5), JSON_REJECT_DUPLICATES, NULL);
    bool valid = decode_attributes(scratch, object, &entity.attributes);
    if (valid)
        to->visit_entity(to->context, &entity);
    json_decref(object);
    dg_arena_free(scratch);
    return valid || dg_fail(error, DG_INVALID, "the attributes of %s are corrupt", entity.id);
}

static bool read_operation(sqlite3_stmt *row, void *context, dg_error *error)
{
    (void)error;
    const visitor *to = context;
    to->visit_operation(to->context,
                        &(dg_operation_row){column(row, 0), column(row, 1), column(row, 2),
                                            column(row, 3), column(row, 4)});
    return true;
}

bool dg_tables_each_entity(dg_database *database,
                           void (*visit)(void *context, const dg_entity_row *), void *context,
                           dg_error *error)
{
    visitor to = {.visit_entity = visit, .context = context};
    return run(database, (query){ENTITIES, NULL, read_entity, &to}, error);
}

bool dg_tables_each_open_operation(dg_database *database,
                                   void (*visit)(void *context, const dg_operation_row *),
                                   void *context, dg_error *error)
{
    visitor to = {.visit_operation = visit, .context = context};
    return run(database, (query){OPEN_OPERATIONS, NULL, read_operation, &to}, error);
}
