/* A PostgreSQL server for a group of tests, and an empty database for each. */
#ifndef DG_TESTS_POSTGRES_H
#define DG_TESTS_POSTGRES_H

#include "stores.h"

#include "base/file.h"

#include <libpq-fe.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

static char server_folder[] = P_tmpdir "/dragoman-postgres-XXXXXX";
static char server_url[sizeof server_folder + 64];
static pid_t server;

static inline void start_server(void)
{
    dg_arena *scratch = dg_arena_new();
    char *script = dg_format(scratch, "%s/tests/support/postgres.sh", dg_data_dir());
    assert_int_equal(
        posix_spawn(&server, script, NULL, NULL, (char *[]){script, server_folder, NULL}, environ),
        0);
    dg_arena_free(scratch);
    for (; PQping(server_url) != PQPING_OK; usleep(20000))
        if (waitpid(server, NULL, WNOHANG))
            fail_msg("PostgreSQL did not start; see %s/log", server_folder);
}

static inline void stop_server(void)
{
    kill(server, SIGINT);
    waitpid(server, NULL, 0);
}

static inline int set_up_server(void **state)
{
    (void)state;
    (void)snprintf(server_url, sizeof server_url, "postgresql://admin@/postgres?port=5432&host=%s",
                   mkdtemp(server_folder));
    start_server();
    return 0;
}

static inline int tear_down_server(void **state)
{
    (void)state;
    stop_server();
    return nftw(server_folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

/* The first column of the last statement's rows. */
static inline const char *postgres_sql(const char *statements)
{
    PGconn *connection =
        PQconnectdb(dg_concat(arena, server_url, "&options=--client_min_messages%3Derror", ""));
    PGresult *result = PQexec(connection, statements);
    assert_string_equal(PQerrorMessage(connection), "");
    dg_buffer values = {.arena = arena};
    for (int row = 0; row < PQntuples(result); row++)
        dg_appendf(&values, "%s ", PQgetvalue(result, row, 0));
    PQclear(result);
    PQfinish(connection);
    return dg_buffer_string(&values);
}

static inline int enter_database(void **folder)
{
    int result = enter_scratch(folder);
    place = server_url;
    postgres_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    return result;
}

#define ON_POSTGRES(name) cmocka_unit_test_setup_teardown(name, enter_database, leave_scratch)

#endif
