/* A state folder for each test, under a name that would go wrong in a URI. */
#ifndef DG_TESTS_FOLDER_H
#define DG_TESTS_FOLDER_H

#include "stores.h"

#include <sqlite3.h>

#define FOLDER "st%41te?#"
#define JOURNAL FOLDER "/journal.sqlite3"

static inline int note_value(void *text, int count, char **values, char **names)
{
    (void)count, (void)names;
    dg_appendf(text, "%s ", values[0]);
    return 0;
}

/* The first column of every row. */
static inline const char *sqlite_sql(const char *statements)
{
    sqlite3 *database = NULL;
    dg_buffer values = {.arena = arena};
    sqlite3_open(JOURNAL, &database);
    sqlite3_busy_timeout(database, PATIENCE * 1000);
    assert_int_equal(sqlite3_exec(database, statements, note_value, &values, NULL), SQLITE_OK);
    sqlite3_close(database);
    return dg_buffer_string(&values);
}

static inline int enter_folder(void **folder)
{
    place = FOLDER;
    return enter_scratch(folder);
}

#define IN_FOLDER(name) cmocka_unit_test_setup_teardown(name, enter_folder, leave_scratch)

#endif
