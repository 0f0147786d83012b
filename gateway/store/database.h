/* The SQLite file: its folder, lock, identity and settings. All that is particular to SQLite's
 * dialect is here. A database belongs to one thread at a time. */
#ifndef DG_STORE_DATABASE_H
#define DG_STORE_DATABASE_H

#include "store/store.h"

#include <sqlite3.h>

typedef struct {
    sqlite3 *sql;
    const char *name; /* for messages */
} dg_database;

/* Open until the arena is freed, and given `schema` if it is new. A file that is refused is not
 * changed. To inspect is to work on a copy in memory. */
dg_database *dg_database_open(dg_arena *arena, const char *folder, dg_store_mode mode,
                              const char *schema, dg_error *error);

/* Runs statements that have no parameters. */
bool dg_database_run(dg_database *database, const char *statements, dg_error *error);

/* Fails with the cause of the last SQLite call's failure. */
bool dg_database_fail(const dg_database *database, dg_error *error);

/* For quiet moments: empties the write-ahead log, which holds overwritten rows, and the cache. */
void dg_database_rest(dg_database *database);

#endif
