#include "store/vfs.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>

static sqlite3_vfs *usual_system, changed_system;

/* It follows the usual system's own. */
static size_t state_offset(void)
{
    size_t alignment = alignof(dg_file_state);
    return ((size_t)usual_system->szOsFile + alignment - 1) / alignment * alignment;
}

dg_file_state *dg_state_of_file(sqlite3_file *file)
{
    return (dg_file_state *)((char *)file + state_offset());
}

static int open_file(sqlite3_vfs *system, const char *name, sqlite3_file *file, int flags,
                     int *granted)
{
    (void)system;
    int result = usual_system->xOpen(usual_system, name, file, flags, granted);
    if (result != SQLITE_OK || !(flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)))
        return result;
    dg_file_state *state = dg_state_of_file(file);
    *state = (dg_file_state){.usual = file->pMethods, .changed = *file->pMethods};
    if (flags & SQLITE_OPEN_MAIN_DB)
        dg_scrub_pages(&state->changed);
    /* Without that property, SQLite pads a commit, and writes the end of it after the sync. */
    else if (state->usual->xDeviceCharacteristics(file) & SQLITE_IOCAP_POWERSAFE_OVERWRITE)
        dg_join_writes(&state->changed);
    file->pMethods = &state->changed;
    return result;
}

const char *dg_vfs(void)
{
    if (!usual_system) {
        usual_system = sqlite3_vfs_find(NULL);
        changed_system = *usual_system;
        changed_system.zName = "dragoman";
        changed_system.szOsFile = (int)(state_offset() + sizeof(dg_file_state));
        changed_system.xOpen = open_file;
        sqlite3_vfs_register(&changed_system, false);
    }
    return changed_system.zName;
}
