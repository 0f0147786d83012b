/* A commit is synced before SQLite shows it to any reader, so only its writer can meet what waits
 * here. A write that fails is reported by the call that it waited for, which fails the commit. */
#include "base/arena.h"
#include "store/vfs.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_WRITE = 64 * 1024 /* that SQLite makes itself, and so that its system takes */
};

static int flush(sqlite3_file *file)
{
    dg_file_state *state = dg_state_of_file(file);
    int size = state->unwritten_size;
    state->unwritten_size = 0;
    return size ? state->usual->xWrite(file, state->unwritten, size, state->unwritten_at)
                : SQLITE_OK;
}

static int write_later(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    dg_file_state *state = dg_state_of_file(file);
    bool joins = offset == state->unwritten_at + state->unwritten_size &&
                 state->unwritten_size + size <= LARGEST_WRITE;
    int result = joins ? SQLITE_OK : flush(file);
    if (result != SQLITE_OK || size > LARGEST_WRITE)
        return result ? result : state->usual->xWrite(file, bytes, size, offset);
    if (!state->unwritten)
        state->unwritten = dg_allocated(malloc(LARGEST_WRITE));
    state->unwritten_at = offset - state->unwritten_size;
    memcpy(state->unwritten + state->unwritten_size, bytes, (size_t)size);
    state->unwritten_size += size;
    return SQLITE_OK;
}

static int sync_file(sqlite3_file *file, int flags)
{
    int result = flush(file);
    return result ? result : dg_state_of_file(file)->usual->xSync(file, flags);
}

static int read_file(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
    /* Not SQLITE_FULL, for which SQLite might take back only the statement. */
    return flush(file) ? SQLITE_IOERR_WRITE
                       : dg_state_of_file(file)->usual->xRead(file, bytes, size, offset);
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    int result = flush(file);
    return result ? result : dg_state_of_file(file)->usual->xTruncate(file, size);
}

static int measure_file(sqlite3_file *file, sqlite3_int64 *size)
{
    int result = flush(file);
    return result ? result : dg_state_of_file(file)->usual->xFileSize(file, size);
}

/* What still waits belongs to no commit. */
static int close_file(sqlite3_file *file)
{
    dg_file_state *state = dg_state_of_file(file);
    free(state->unwritten);
    return state->usual->xClose(file);
}

void dg_join_writes(sqlite3_io_methods *methods)
{
    methods->xWrite = write_later;
    methods->xSync = sync_file;
    methods->xRead = read_file;
    methods->xTruncate = truncate_file;
    methods->xFileSize = measure_file;
    methods->xClose = close_file;
}
