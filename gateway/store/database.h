/* One connection to SQLite or PostgreSQL. Every call blocks, and a database belongs to one thread
 * at a time. The first failure stays in `error`, and turns all calls into nothing until that is
 * cleared, so a run of statements needs one check. */
#ifndef DG_STORE_DATABASE_H
#define DG_STORE_DATABASE_H

#include "store/store.h"

enum {
    DG_FORMAT = 2,                 /* of the tables */
    DG_APPLICATION_ID = 0x4472676D /* "Drgm" */
};

typedef struct dg_database dg_database;

/* Each row is an array of columns, as text or NULL. */
typedef DG_VECTOR(const char **) dg_rows;

/* In a statement, $1 to $9 stand for these. */
#define DG_VALUES(...) ((const char *const[]){__VA_ARGS__})

typedef struct {
    /* Without `rows` the statement may be put off until one that has them, or until the end. */
    void (*run)(dg_database *, const char *sql, const char *const *values, dg_arena *arena,
                dg_rows *rows);
    /* Waits until no other gateway is writing. Others wait at most `patience` seconds for this one,
     * should it fall silent. */
    void (*begin)(dg_database *, double patience);
    /* Commits, or after a failure rolls back. */
    void (*end)(dg_database *);
    /* 0 for a database with no journal in it. */
    int (*format)(dg_database *, dg_arena *arena);
    /* What tells this database from a copy of it. */
    const char *(*birthplace)(dg_database *, dg_arena *arena);
    /* For quiet moments. May be NULL. */
    void (*rest)(dg_database *);
    /* Statements that follow those for new tables. */
    const char *(*finishing_touches)(dg_arena *arena);
} dg_driver;

struct dg_database {
    const dg_driver *driver;
    const char *name; /* for messages */
    bool shared;
    dg_error error;
    bool cut_off;          /* the failure was that of the connection; the next call makes another */
    double reconnected_at; /* by dg_now() */
};

/* These are open until the arena is freed. A file that is refused is not changed. */
dg_database *dg_sqlite_open(dg_arena *arena, const char *folder, dg_store_mode mode,
                            dg_error *error);
dg_database *dg_postgres_open(dg_arena *arena, const char *url, dg_error *error);

/* Rewrites a file from before release 0.3.1, whose unused bytes may hold users' data. A failure of
 * that is only logged. */
void dg_sqlite_scrub_once(dg_database *database, dg_arena *scratch);

/* Writes the database as the journal of a folder that has none. */
bool dg_sqlite_save(dg_database *database, const char *folder, dg_error *error);

static inline bool dg_database_ok(const dg_database *database)
{
    return !database->error.cause;
}

/* Moves the failure, if any, to `error`, and returns whether there was none. */
bool dg_database_clear(dg_database *database, dg_error *error);

/* Fails if this program cannot read a journal of that format. */
bool dg_database_accept(dg_database *database, int format);

/* Without values, `sql` may be several statements. */
void dg_sql(dg_database *database, const char *sql, const char *const *values);
dg_rows dg_sql_rows(dg_database *database, dg_arena *arena, const char *sql,
                    const char *const *values);
/* The first column of the first row, or NULL. */
const char *dg_sql_value(dg_database *database, dg_arena *arena, const char *sql,
                         const char *const *values);

/* Numbers as values and from columns, where NULL is 0. */
const char *dg_sql_spell(dg_arena *arena, long long number);
long long dg_sql_number(const char *column);

/* Times in the tables are microseconds since 1970. */
const char *dg_sql_time_ago(dg_arena *arena, double seconds);
double dg_sql_seconds(const char *time);

#endif
