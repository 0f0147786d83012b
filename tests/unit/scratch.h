/* cmocka, with a fixture that gives each test an arena and an empty working directory. */
#ifndef DG_TESTS_SCRATCH_H
#define DG_TESTS_SCRATCH_H

#include "base/error.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

static dg_arena *arena;
static dg_error error;

static inline int enter_scratch(void **folder)
{
    arena = dg_arena_new();
    error = (dg_error){0};
    *folder = mkdtemp(dg_copy(arena, P_tmpdir "/dragoman-test-XXXXXX"));
    return *folder ? chdir(*folder) : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int type,
                               struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static inline int leave_scratch(void **folder)
{
    int result = chdir("/") || nftw(*folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    dg_arena_free(arena);
    return result;
}

#define TEST(name) static void name(void **state __attribute__((unused)))
#define IN_SCRATCH(name) cmocka_unit_test_setup_teardown(name, enter_scratch, leave_scratch)

static inline void write_file(const char *path, const char *contents)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_not_equal(fputs(contents, file), EOF);
    assert_int_equal(fclose(file), 0);
}

static inline const char *repeated(const char *text, size_t times)
{
    dg_buffer all = {.arena = arena};
    while (times--)
        dg_append(&all, text);
    return dg_buffer_string(&all);
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not in '%.900s'", part, text);
}

#endif
