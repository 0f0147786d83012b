/* Several stores on one PostgreSQL. */
#include "postgres.h"

static void note_done(void *done)
{
    *(bool *)done = true;
}

static const char *caught_up(dg_store *store)
{
    bool done = false;
    dg_store_catch_up(store, note_done, &done);
    AWAIT(done)
    return records(store);
}

static bool has_noted(dg_buffer *events, const char *expected)
{
    return dg_same(dg_buffer_string(events), expected);
}

TEST(each_sees_the_others_commits_and_the_later_wins)
{
    dg_store *one = open_store();
    dg_store *other = open_store();
    dg_buffer changes = {.arena = arena};
    dg_records_watch(other, "things", describe_record, &changes);
    put_text(one, "a", "one");
    assert_int_equal(commit(one), DG_OK);
    assert_string_equal(caught_up(other), "a=one;");
    dg_records_drop(one, "things", "a");
    assert_int_equal(commit(one), DG_OK);
    assert_string_equal(caught_up(other), "");
    assert_string_equal(dg_buffer_string(&changes), "a=one;a=gone;");

    for (int i = 0; i < 30; i++) {
        dg_cause outcome = DG_INTERNAL;
        put_text(one, "contested", dg_format(arena, "one %d", i));
        put_text(other, "contested", dg_format(arena, "other %d", i));
        dg_store_commit(one, note_outcome, &outcome);
        assert_int_equal(commit(other), DG_OK);
        AWAIT(outcome == DG_OK)
        const char *later = dg_store_revision(one) > dg_store_revision(other) ? "one" : "other";
        assert_string_equal(caught_up(one), dg_format(arena, "contested=%s %d;", later, i));
        assert_string_equal(caught_up(other), records(one));
    }
    dg_store_close(one);
    dg_store_close(other);
}

TEST(one_that_has_missed_a_tombstone_reads_all_anew)
{
    dg_store *one = open_store();
    put_text(one, "dropped", "x");
    put_text(one, "kept", "x");
    assert_int_equal(commit(one), DG_OK);
    dg_store *sleeper = open_store();
    dg_records_drop(one, "things", "dropped");
    assert_int_equal(commit(one), DG_OK);
    postgres_sql("UPDATE records SET updated = 0");
    dg_store_close(open_store());
    assert_string_equal(postgres_sql("SELECT key FROM records"), "kept ");
    assert_string_equal(records(sleeper), "dropped=x;kept=x;");
    assert_string_equal(caught_up(sleeper), "kept=x;");
    dg_store_close(one);
    dg_store_close(sleeper);
}

TEST(of_two_claims_at_once_one_wins)
{
    dg_store *one = open_store();
    dg_store *other = open_store();
    for (int i = 0; i < 30; i++) {
        const char *key = dg_format(arena, "%d", i);
        const char *first = NULL;
        dg_store_claim(one, key, "one", "one", note_claim, (void *)&first);
        const char *second = claim(other, key, "other");
        AWAIT(first)
        assert_string_equal(first, dg_same(second, "one") ? "won" : "other");
        assert_string_equal(second, dg_same(first, "other") ? "won" : "one");
    }
    dg_store_close(one);
    dg_store_close(other);
}

TEST(a_survivor_takes_over_and_the_old_holder_is_fenced)
{
    dg_store *silent = open_store();
    put(silent, "1", "running", "silent's");
    dg_records_write(silent, "things", "of 1", "\"x\"", "1");
    dg_records_write(silent, "things", "of one never put", "\"x\"", "2");
    assert_int_equal(commit(silent), DG_OK);
    dg_store *survivor = open_store();
    dg_buffer *events = adopt(survivor, 0);
    put(survivor, "1", "abandoned", "survivor's");
    assert_string_equal(operations(survivor), "1 running silent's;");
    assert_string_equal(dg_buffer_string(events), "");
    assert_string_equal(records(survivor), "of 1=x;of one never put=x;");

    postgres_sql("UPDATE gateways SET expires = 0 WHERE id IN (SELECT holder FROM operations)");
    AWAIT(has_noted(events, "1;"))
    assert_string_equal(records(survivor), "of 1=x;");
    put(silent, "1", "done", "late");
    dg_records_insist(silent, "things", "late", json_string("x"));
    assert_int_equal(commit(silent), DG_UNAVAILABLE);
    assert_false(dg_store_holds_lease(silent));
    assert_int_equal(dg_store_term(silent), 1);
    assert_string_equal(records(silent), "of 1=x;");

    put(silent, "3", "running", "anew");
    assert_int_equal(commit(silent), DG_OK);
    assert_string_equal(operations(survivor), "3 running anew;1 running silent's;");
    assert_string_equal(records(survivor), "of 1=x;");
    dg_store_close(silent);
    dg_store_close(survivor);
}

TEST(a_lease_runs_out_by_the_own_clock_and_an_outage_costs_no_operation)
{
    dg_store *store = open_store();
    dg_buffer *events = adopt(store, 1);
    put(store, "1", "running", "{}");
    put_text(store, "a", "x");
    assert_int_equal(commit(store), DG_OK);
    stop_server();
    put(store, "1", "undoing", "{}");
    assert_int_equal(commit(store), DG_UNAVAILABLE);
    assert_string_equal(caught_up(store), "a=x;");
    assert_false(dg_store_is_current(store));
    AWAIT(!dg_store_holds_lease(store))
    start_server();
    AWAIT(dg_store_holds_lease(store) && dg_store_is_current(store))
    assert_string_equal(operations(store), "1 undoing {};");
    assert_string_equal(dg_buffer_string(events), "");
    dg_store_close(store);
}

TEST(a_connection_that_died_while_idle_fails_nothing)
{
    static const char HANG_UP[] = "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity"
                                  " WHERE application_name = 'dragoman'";
    dg_store *one = open_store();
    dg_store *other = open_store();
    postgres_sql(HANG_UP);
    put_text(one, "a", "x");
    assert_int_equal(commit(one), DG_OK);
    assert_string_equal(caught_up(other), "a=x;");
    postgres_sql(HANG_UP);
    assert_string_equal(operations(other), "");
    dg_store_close(one);
    dg_store_close(other);
}

TEST(a_database_that_goes_back_under_a_gateway_is_noticed)
{
    dg_store *store = open_store();
    put(store, "delete", "running", "{}");
    assert_int_equal(commit(store), DG_OK);
    postgres_sql("CREATE TABLE old_journal AS TABLE journal;"
                 "CREATE TABLE old_gateways AS TABLE gateways;"
                 "CREATE TABLE old_operations AS TABLE operations");
    dg_buffer *events = adopt(store, 0);
    put(store, "delete", "cancelled", "{}");
    put_text(store, "a", "x");
    assert_int_equal(commit(store), DG_OK);
    postgres_sql("TRUNCATE journal, gateways, operations, records;"
                 "INSERT INTO journal TABLE old_journal; INSERT INTO gateways TABLE old_gateways;"
                 "INSERT INTO operations TABLE old_operations");
    AWAIT(has_noted(events, "deposed;delete restored;"))
    assert_string_equal(records(store), "");
    dg_store_close(store);
}

TEST(a_newer_format_is_refused_untouched)
{
    dg_store *store = open_store();
    postgres_sql("UPDATE journal SET format = 3");
    put_text(store, "a", "x");
    assert_int_equal(commit(store), DG_UNAVAILABLE);
    assert_int_equal(commit(store), DG_UNAVAILABLE);
    dg_store_close(store);
    for (dg_store_mode mode = DG_STORE_SERVE; mode <= DG_STORE_INSPECT; mode++) {
        assert_null(try_open(mode));
        assert_contains(error.message, "newer Dragoman");
    }
    assert_string_equal(
        postgres_sql("SELECT revision + (SELECT count(*) FROM records) FROM journal"), "0 ");
}

TEST(errors_do_not_show_the_password)
{
    const char *urls[] = {"postgresql://admin:hunter2%zz@/postgres?host=",
                          "postgresql://admin:hunter2@/missing?port=5432&host="};
    const char *causes[] = {"not a valid PostgreSQL URL", "\"missing\" does not exist"};
    for (size_t i = 0; i < DG_COUNT(urls); i++) {
        place = dg_concat(arena, urls[i], server_folder, "");
        assert_null(try_open(DG_STORE_SERVE));
        assert_contains(error.message, causes[i]);
        assert_null(strstr(error.message, "hunter2"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_POSTGRES(each_sees_the_others_commits_and_the_later_wins),
        ON_POSTGRES(one_that_has_missed_a_tombstone_reads_all_anew),
        ON_POSTGRES(of_two_claims_at_once_one_wins),
        ON_POSTGRES(a_survivor_takes_over_and_the_old_holder_is_fenced),
        ON_POSTGRES(a_lease_runs_out_by_the_own_clock_and_an_outage_costs_no_operation),
        ON_POSTGRES(a_connection_that_died_while_idle_fails_nothing),
        ON_POSTGRES(a_database_that_goes_back_under_a_gateway_is_noticed),
        ON_POSTGRES(a_newer_format_is_refused_untouched),
        ON_POSTGRES(errors_do_not_show_the_password),
    };
    return cmocka_run_group_tests(tests, set_up_server, tear_down_server);
}
