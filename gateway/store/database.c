#include "store/database.h"

#include <errno.h>
#include <event2/http.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x4472676D, /* "Drgm" */
    SCHEMA_VERSION = 1,
    BUSY_MILLISECONDS = 2000,
};

static const char SETTINGS[] = "PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;"
                               "PRAGMA journal_mode = WAL; PRAGMA cache_size = -256;";

bool dg_database_fail(const dg_database *database, dg_error *error)
{
    return dg_fail(error, DG_UNAVAILABLE, "%s: %s", database->name, sqlite3_errmsg(database->sql));
}

bool dg_database_run(dg_database *database, const char *statements, dg_error *error)
{
    return sqlite3_exec(database->sql, statements, NULL, NULL, NULL) == SQLITE_OK ||
           dg_database_fail(database, error);
}

void dg_database_rest(dg_database *database)
{
    sqlite3_busy_timeout(database->sql, 0); /* an outside reader must not hold up commits */
    sqlite3_wal_checkpoint_v2(database->sql, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(database->sql, BUSY_MILLISECONDS);
    sqlite3_db_release_memory(database->sql);
}

static bool fail_system(const char *path, const char *attempt, dg_error *error)
{
    return dg_fail(error, DG_UNAVAILABLE, "%s: cannot be %s: %s", path, attempt, strerror(errno));
}

static void close_connection(void *sql)
{
    sqlite3_close_v2(sql);
}

static bool connect_to(dg_arena *arena, dg_database *database, const char *uri, int access,
                       dg_error *error)
{
    int result = sqlite3_open_v2(uri, &database->sql, access | SQLITE_OPEN_URI, NULL);
    dg_arena_defer(arena, close_connection, database->sql);
    if (result != SQLITE_OK)
        return dg_database_fail(database, error);
    sqlite3_busy_timeout(database->sql, BUSY_MILLISECONDS);
    return true;
}

static const char *uri_of(dg_arena *arena, const char *path, const char *options)
{
    char *encoded = dg_allocated(evhttp_encode_uri(path));
    dg_arena_defer(arena, free, encoded);
    return dg_format(arena, "file:%s?%s", encoded, options);
}

static bool exists(dg_arena *arena, const char *path, const char *suffix)
{
    return !access(dg_format(arena, "%s%s", path, suffix), F_OK) || errno != ENOENT;
}

/* Unless told otherwise, even a reader creates a log and its index, and writes to the index. */
static bool connect_to_look(dg_arena *arena, dg_database *file, dg_error *error)
{
    const char *options = !exists(arena, file->name, "-wal")  ? "immutable=1"
                          : exists(arena, file->name, "-shm") ? "readonly_shm=1"
                                                              : "";
    return connect_to(arena, file, uri_of(arena, file->name, options), SQLITE_OPEN_READONLY, error);
}

static bool ask(dg_database *database, const char *query, int *answer, dg_error *error)
{
    sqlite3_stmt *statement = NULL;
    bool answered = sqlite3_prepare_v2(database->sql, query, -1, &statement, NULL) == SQLITE_OK &&
                    sqlite3_step(statement) == SQLITE_ROW;
    if (answered)
        *answer = sqlite3_column_int(statement, 0);
    else
        dg_database_fail(database, error);
    sqlite3_finalize(statement);
    return answered;
}

/* Accepts a sound journal of this version, or a database with nothing in it. */
static bool vet(dg_database *file, bool *is_new, dg_error *error)
{
    int application = 0;
    int version = 0;
    int objects = 0;
    int sound = 0;
    if (!ask(file, "PRAGMA application_id", &application, error) ||
        !ask(file, "PRAGMA user_version", &version, error) ||
        !ask(file, "SELECT count(*) FROM sqlite_schema", &objects, error))
        return false;
    *is_new = !application && !version && !objects;
    if (*is_new)
        return true;
    if (application != APPLICATION_ID || version < 1)
        return dg_fail(error, DG_INVALID, "%s: is not a Dragoman journal", file->name);
    if (version > SCHEMA_VERSION)
        return dg_fail(error, DG_INVALID,
                       "%s: was written by a newer Dragoman (schema %d; this one reads %d)",
                       file->name, version, SCHEMA_VERSION);
    return ask(file, "SELECT quick_check = 'ok' FROM pragma_quick_check", &sound, error) &&
           (sound ||
            dg_fail(error, DG_INVALID, "%s: is corrupt; restore it, or move it aside", file->name));
}

static bool copy_contents(dg_database *from, dg_database *to, dg_error *error)
{
    sqlite3_backup *backup = sqlite3_backup_init(to->sql, "main", from->sql, "main");
    int result = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to->sql);
    sqlite3_backup_finish(backup);
    return result == SQLITE_DONE ||
           dg_fail(error, DG_UNAVAILABLE, "%s: %s", from->name, sqlite3_errstr(result));
}

/* Vets the file, if there is one, without changing it, and fills `copy` unless that is NULL. */
static bool examine(const char *path, dg_database *copy, bool *is_new, dg_error *error)
{
    dg_arena *scratch = dg_arena_new();
    dg_database file = {.name = path};
    bool accepted = !exists(scratch, path, "") ||
                    (connect_to_look(scratch, &file, error) && vet(&file, is_new, error) &&
                     (*is_new || !copy || copy_contents(&file, copy, error)));
    dg_arena_free(scratch);
    return accepted;
}

static void close_descriptor(void *descriptor)
{
    close(*(int *)descriptor);
}

/* The lock goes with the process, so a crash leaves none behind. */
static bool claim_folder(dg_arena *arena, const char *folder, dg_error *error)
{
    if (mkdir(folder, S_IRWXU) && errno != EEXIST)
        return fail_system(folder, "created", error);
    int *descriptor = DG_NEW(arena, int);
    *descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*descriptor < 0)
        return fail_system(folder, "opened", error);
    dg_arena_defer(arena, close_descriptor, descriptor);
    if (!flock(*descriptor, LOCK_EX | LOCK_NB))
        return true;
    return errno == EWOULDBLOCK
               ? dg_fail(error, DG_CONFLICT, "%s: is in use by another gateway", folder)
               : fail_system(folder, "locked", error);
}

/* SQLite gives its other files the permissions of this one. */
static bool make_private(const char *path, dg_error *error)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return fail_system(path, "opened", error);
    bool made = !fchmod(descriptor, S_IRUSR | S_IWUSR) || fail_system(path, "made private", error);
    close(descriptor);
    return made;
}

dg_database *dg_database_open(dg_arena *arena, const char *folder, dg_store_mode mode,
                              const char *schema, dg_error *error)
{
    const char *path = folder ? dg_format(arena, "%s/journal.sqlite3", folder) : NULL;
    dg_database *database = DG_NEW(arena, dg_database);
    database->name = path ? path : "the journal";
    bool is_new = true;
    bool ready = false;
    if (path && mode == DG_STORE_SERVE)
        ready =
            claim_folder(arena, folder, error) && examine(path, NULL, &is_new, error) &&
            make_private(path, error) &&
            connect_to(arena, database, uri_of(arena, path, ""), SQLITE_OPEN_READWRITE, error) &&
            dg_database_run(database, SETTINGS, error);
    else
        ready = connect_to(arena, database, ":memory:", SQLITE_OPEN_READWRITE, error) &&
                (!path || examine(path, database, &is_new, error));
    if (ready && is_new)
        ready = dg_database_run(
            database,
            dg_format(arena, "BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; END",
                      schema, APPLICATION_ID, SCHEMA_VERSION),
            error);
    return ready ? database : NULL;
}
