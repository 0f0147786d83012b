#include "store/scrubbing.h"

#include "base/arena.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* From SQLite's file format. A page of rows has a header, a pointer to each row, unused bytes, and
 * the rows. Any other page starts with another byte, in a file of up to 200 million pages. */
enum {
    PAGE_OF_ROWS = 0x0D,
    ROW_COUNT_AT = 3,
    ROWS_START_AT = 5,
    HEADER_SIZE = 8,
    POINTER_SIZE = 2,
};

/* The usual one, and copies with one function changed each. */
static sqlite3_vfs *usual_system, scrubbing_system;
static sqlite3_io_methods scrubbing_methods;
static int (*usual_write)(sqlite3_file *, const void *, int, sqlite3_int64);

static int number_at(const unsigned char *page, int offset)
{
    return page[offset] << 8 | page[offset + 1];
}

static int write_page(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    const unsigned char *page = bytes;
    if (size < HEADER_SIZE || *page != PAGE_OF_ROWS)
        return usual_write(file, page, size, offset);
    int start = HEADER_SIZE + POINTER_SIZE * number_at(page, ROW_COUNT_AT);
    int end = number_at(page, ROWS_START_AT);
    unsigned char *copy = memcpy(dg_allocated(malloc((size_t)size)), page, (size_t)size);
    if (start < end && end <= size)
        memset(copy + start, 0, (size_t)(end - start));
    int result = usual_write(file, copy, size, offset);
    free(copy);
    return result;
}

/* The log has checksums, and is emptied anyway. */
static int open_file(sqlite3_vfs *system, const char *name, sqlite3_file *file, int flags,
                     int *granted)
{
    (void)system;
    int result = usual_system->xOpen(usual_system, name, file, flags, granted);
    if (result != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB))
        return result;
    if (!usual_write) {
        scrubbing_methods = *file->pMethods;
        usual_write = scrubbing_methods.xWrite;
        scrubbing_methods.xWrite = write_page;
    }
    file->pMethods = &scrubbing_methods;
    return result;
}

const char *dg_scrubbing_vfs(void)
{
    if (!usual_system) {
        usual_system = sqlite3_vfs_find(NULL);
        scrubbing_system = *usual_system;
        scrubbing_system.zName = "scrubbing";
        scrubbing_system.xOpen = open_file;
        sqlite3_vfs_register(&scrubbing_system, false);
    }
    return scrubbing_system.zName;
}
