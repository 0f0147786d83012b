/* A file system for SQLite that writes no leftovers into a database. `secure_delete` overwrites a
 * row where it lies, but not where it lay before SQLite rearranged its page, and such a copy of a
 * user's data would stay for as long as any row of that page. */
#ifndef DG_STORE_SCRUBBING_H
#define DG_STORE_SCRUBBING_H

/* Its name, with which one thread may open databases. */
const char *dg_scrubbing_vfs(void);

#endif
