#include "base/arena.h"
#include "store/vfs.h"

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

static int number_at(const unsigned char *page, int offset)
{
    return page[offset] << 8 | page[offset + 1];
}

static int write_page(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    const sqlite3_io_methods *usual = dg_state_of_file(file)->usual;
    const unsigned char *page = bytes;
    if (size < HEADER_SIZE || *page != PAGE_OF_ROWS)
        return usual->xWrite(file, page, size, offset);
    int start = HEADER_SIZE + POINTER_SIZE * number_at(page, ROW_COUNT_AT);
    int end = number_at(page, ROWS_START_AT);
    unsigned char *copy = memcpy(dg_allocated(malloc((size_t)size)), page, (size_t)size);
    if (start < end && end <= size)
        memset(copy + start, 0, (size_t)(end - start));
    int result = usual->xWrite(file, copy, size, offset);
    free(copy);
    return result;
}

void dg_scrub_pages(sqlite3_io_methods *methods)
{
    methods->xWrite = write_page;
}
