/* The file system through which SQLite writes: its usual one, with a change to each of two files.
 */
#ifndef DG_STORE_VFS_H
#define DG_STORE_VFS_H

#include <sqlite3.h>

/* Its name, with which one thread may open databases. They must be synced at each commit. */
const char *dg_vfs(void);

/* What the system gives each open file, for the changes' use. */
typedef struct {
    const sqlite3_io_methods *usual;
    sqlite3_io_methods changed;
    char *unwritten;
    int unwritten_size;
    sqlite3_int64 unwritten_at;
} dg_file_state;

dg_file_state *dg_state_of_file(sqlite3_file *file);

/* In scrubbing.c, for a database. `secure_delete` overwrites a row where it lies, but not where it
 * lay before SQLite rearranged its page, and such a copy of a user's data would stay for as long as
 * any row of that page. So a page's unused bytes are written as zeros. */
void dg_scrub_pages(sqlite3_io_methods *methods);

/* In joining.c, for a log. SQLite writes each page and its header by itself, at a cost that is
 * mostly per call. So writes wait for the next, if that follows on, until the file is used
 * otherwise. */
void dg_join_writes(sqlite3_io_methods *methods);

#endif
