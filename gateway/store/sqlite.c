/* The journal as a file: its folder, lock, identity and settings. */
#include "store/database.h"

#include "base/log.h"
#include "base/table.h"
#include "store/vfs.h"

#include <errno.h>
#include <event2/http.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BUSY_MILLISECONDS = 2000,
    PAGES_IN_LOG = 1000,
};

/* Only a new file takes the size of pages, which is such that open operations share them. */
static const char SETTINGS[] =
    "PRAGMA page_size = 8192; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;"
    "PRAGMA journal_mode = WAL; PRAGMA cache_size = -4096;";

/* Unlike NULL, this has a statement compiled only once. */
static const char *const NO_VALUES[] = {NULL};

typedef struct {
    dg_database base;
    sqlite3 *sql;
    dg_table statements; /* by their text */
} file;

static void fail(file *self)
{
    dg_fail(&self->base.error, DG_UNAVAILABLE, "%s: %s", self->base.name,
            sqlite3_errmsg(self->sql));
}

static sqlite3_stmt *prepared(file *self, const char *sql)
{
    sqlite3_stmt *statement = dg_table_get(&self->statements, sql);
    if (!statement && sqlite3_prepare_v2(self->sql, sql, -1, &statement, NULL) == SQLITE_OK)
        dg_table_put(&self->statements, sqlite3_sql(statement), statement);
    return statement;
}

static const char **read_row(dg_arena *arena, sqlite3_stmt *statement)
{
    int count = sqlite3_column_count(statement);
    const char **row = DG_NEW_ARRAY(arena, const char *, (size_t)count);
    for (int i = 0; i < count; i++)
        row[i] = dg_copy(arena, (const char *)sqlite3_column_text(statement, i));
    return row;
}

static void run(dg_database *database, const char *sql, const char *const *values, dg_arena *arena,
                dg_rows *rows)
{
    file *self = (file *)database;
    if (!values && !rows) {
        if (sqlite3_exec(self->sql, sql, NULL, NULL, NULL) != SQLITE_OK)
            fail(self);
        return;
    }
    sqlite3_stmt *statement = prepared(self, sql);
    int result = statement ? SQLITE_OK : SQLITE_ERROR;
    /* To SQLite, $2 is a name and not a position. */
    for (int i = sqlite3_bind_parameter_count(statement); values && i && !result; i--)
        result = sqlite3_bind_text(statement, i,
                                   values[sqlite3_bind_parameter_name(statement, i)[1] - '1'], -1,
                                   SQLITE_STATIC);
    if (result == SQLITE_OK)
        while ((result = sqlite3_step(statement)) == SQLITE_ROW)
            if (rows)
                DG_PUSH(arena, *rows, read_row(arena, statement));
    if (result != SQLITE_DONE)
        fail(self);
    sqlite3_reset(statement);
}

static void begin(dg_database *database, double patience)
{
    (void)patience;
    dg_sql(database, "BEGIN IMMEDIATE", NO_VALUES);
}

static void end(dg_database *database)
{
    dg_sql(database, "COMMIT", NO_VALUES);
    if (!dg_database_ok(database))
        sqlite3_exec(((file *)database)->sql, "ROLLBACK", NULL, NULL, NULL);
}

static int ask(dg_database *database, dg_arena *arena, const char *question)
{
    return (int)dg_sql_number(dg_sql_value(database, arena, question, NULL));
}

static int format(dg_database *database, dg_arena *arena)
{
    return ask(database, arena, "PRAGMA user_version");
}

static const char *birthplace(dg_database *database, dg_arena *arena)
{
    struct statx status = {0};
    statx(AT_FDCWD, database->name, 0, STATX_INO | STATX_BTIME, &status);
    return dg_format(arena, "%llu %lld.%u", status.stx_ino, status.stx_btime.tv_sec,
                     status.stx_btime.tv_nsec);
}

/* Empties the write-ahead log, which holds overwritten rows, and the cache. */
static void rest(dg_database *database)
{
    sqlite3 *sql = ((file *)database)->sql;
    sqlite3_busy_timeout(sql, 0); /* an outside reader must not hold up commits */
    sqlite3_wal_checkpoint_v2(sql, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(sql, BUSY_MILLISECONDS);
    sqlite3_db_release_memory(sql);
}

static const char *finishing_touches(dg_arena *arena)
{
    return dg_format(arena, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                     DG_APPLICATION_ID, DG_FORMAT);
}

static const dg_driver DRIVER = {run, begin, end, format, birthplace, rest, finishing_touches};

/* The log starts over at 1,000 pages. What a large commit wrote beyond those would stay. */
static void bound_log(dg_database *database, dg_arena *arena)
{
    int size = ask(database, arena, "PRAGMA page_size");
    dg_sql(database, dg_format(arena, "PRAGMA journal_size_limit = %d", PAGES_IN_LOG * size), NULL);
}

static bool fail_system(const char *path, const char *attempt, dg_error *error)
{
    return dg_fail(error, DG_UNAVAILABLE, "%s: cannot be %s: %s", path, attempt, strerror(errno));
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static void disconnect(void *object)
{
    file *self = object;
    dg_table_clear(&self->statements, finalize);
    sqlite3_close_v2(self->sql);
}

static file *connect_to(dg_arena *arena, const char *name, const char *uri, int access)
{
    file *self = DG_NEW(arena, file);
    self->base = (dg_database){.driver = &DRIVER, .name = name};
    const char *system = access & SQLITE_OPEN_READWRITE ? dg_vfs() : NULL;
    if (sqlite3_open_v2(uri, &self->sql, access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, system))
        fail(self);
    else
        sqlite3_busy_timeout(self->sql, BUSY_MILLISECONDS);
    dg_arena_defer(arena, disconnect, self);
    return self;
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

/* A crash may leave a log of just its header, which SQLite cannot read without writing. */
static bool has_log(dg_arena *arena, const char *path)
{
    enum {
        HEADER_SIZE = 32
    };
    struct stat log;
    return stat(dg_concat(arena, path, "-wal", ""), &log) ? errno != ENOENT
                                                          : log.st_size > HEADER_SIZE;
}

/* Whether a gateway holds the folder's lock. */
static bool is_served(const char *folder)
{
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK;
    close(descriptor);
    return is_locked;
}

/* Unless told otherwise, even a reader creates a log and its index, and writes to the index. An
 * immutable file is read without locks, which will not do while a gateway may write to it. */
static file *connect_to_look(dg_arena *arena, const char *path, bool is_in_use)
{
    bool has_pages = has_log(arena, path);
    const char *options = (has_pages || is_in_use) && exists(arena, path, "-shm") ? "readonly_shm=1"
                          : has_pages                                             ? ""
                                                                                  : "immutable=1";
    return connect_to(arena, path, uri_of(arena, path, options), SQLITE_OPEN_READONLY);
}

/* Whether it holds a sound journal. Anything else fails, but for a database with nothing in it. */
static bool vet(dg_database *database, dg_arena *arena)
{
    int application = ask(database, arena, "PRAGMA application_id");
    int version = format(database, arena);
    int objects = ask(database, arena, "SELECT count(*) FROM sqlite_schema");
    if (!dg_database_ok(database) || (!application && !version && !objects))
        return false;
    if (application != DG_APPLICATION_ID || version < 1)
        return dg_fail(&database->error, DG_INVALID, "%s: is not a Dragoman journal",
                       database->name);
    if (dg_database_accept(database, version) &&
        !ask(database, arena, "SELECT quick_check = 'ok' FROM pragma_quick_check"))
        dg_fail(&database->error, DG_INVALID, "%s: is corrupt; restore it, or move it aside",
                database->name);
    return dg_database_ok(database);
}

static void copy_contents(file *from, file *to)
{
    sqlite3_backup *backup = sqlite3_backup_init(to->sql, "main", from->sql, "main");
    int result = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to->sql);
    sqlite3_backup_finish(backup);
    if (result != SQLITE_DONE)
        dg_fail(&from->base.error, DG_UNAVAILABLE, "%s: cannot be copied: %s", from->base.name,
                sqlite3_errstr(result));
}

/* Vets the file, if there is one, without changing it, and fills `copy` unless that is NULL. */
static bool examine(const char *path, bool is_in_use, file *copy, dg_error *error)
{
    dg_arena *scratch = dg_arena_new();
    file *found = exists(scratch, path, "") ? connect_to_look(scratch, path, is_in_use) : NULL;
    if (found && vet(&found->base, scratch) && copy)
        copy_contents(found, copy);
    bool accepted = !found || dg_database_clear(&found->base, error);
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

static const char *journal_in(dg_arena *arena, const char *folder)
{
    return dg_format(arena, "%s/journal.sqlite3", folder);
}

dg_database *dg_sqlite_open(dg_arena *arena, const char *folder, dg_store_mode mode,
                            dg_error *error)
{
    /* Counting its memory takes a lock. Only the first call has an effect. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    const char *path = folder ? journal_in(arena, folder) : NULL;
    if (!path || mode == DG_STORE_INSPECT) {
        file *copy =
            connect_to(arena, path ? path : "the journal", ":memory:", SQLITE_OPEN_READWRITE);
        bool ready = dg_database_clear(&copy->base, error) &&
                     (!path || examine(path, is_served(folder), copy, error));
        return ready ? &copy->base : NULL;
    }
    if (!claim_folder(arena, folder, error) || !examine(path, false, NULL, error) ||
        !make_private(path, error))
        return NULL;
    file *self = connect_to(arena, path, uri_of(arena, path, ""), SQLITE_OPEN_READWRITE);
    dg_sql(&self->base, SETTINGS, NULL);
    bound_log(&self->base, arena);
    return dg_database_clear(&self->base, error) ? &self->base : NULL;
}

/* Such files have smaller pages. */
void dg_sqlite_scrub_once(dg_database *database, dg_arena *scratch)
{
    if (!ask(database, scratch,
             "SELECT page_size = 4096 AND 'scrubbed' NOT IN (SELECT name FROM sqlite_schema)"
             " FROM pragma_page_size"))
        return;
    dg_error error;
    rest(database); /* so that a log which fills the disk can be emptied without more room */
    dg_sql(database, "VACUUM; CREATE TABLE scrubbed (unused)", NULL);
    if (!dg_database_clear(database, &error))
        dg_log_line(DG_WARNING, "journal", NULL,
                    "ended operations' user data may stay until the next start: %s", error.message);
}

bool dg_sqlite_save(dg_database *database, const char *folder, dg_error *error)
{
    dg_arena *scratch = dg_arena_new();
    const char *path = journal_in(scratch, folder);
    bool vacant = !exists(scratch, path, "") && !exists(scratch, path, "-wal");
    dg_database *copy = vacant ? dg_sqlite_open(scratch, folder, DG_STORE_SERVE, error) : NULL;
    if (!vacant)
        dg_fail(error, DG_CONFLICT, "%s: holds a journal already", folder);
    if (copy) {
        dg_sql(copy, "PRAGMA synchronous = EXTRA", NULL); /* which syncs the folder too */
        /* With the same size, or scrubbing would meet parts of pages. */
        dg_sql(copy,
               dg_format(scratch, "PRAGMA journal_mode = DELETE; PRAGMA page_size = %d; VACUUM",
                         ask(database, scratch, "PRAGMA page_size")),
               NULL);
        copy_contents((file *)database, (file *)copy);
    }
    bool saved = copy && dg_database_clear(copy, error) && dg_database_clear(database, error);
    if (copy && !saved)
        unlink(path);
    dg_arena_free(scratch);
    return saved;
}
