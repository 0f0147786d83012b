/* What holds on either database. Each test runs on both. */
#include "folder.h"
#include "postgres.h"

#define AWKWARD "Žluť 東京 \"x\"\\'); DROP TABLE records; -- $1"

static const char *sql(const char *statements)
{
    return place == server_url ? postgres_sql(statements) : sqlite_sql(statements);
}

static dg_store *reopen(dg_store *store)
{
    dg_store_close(store);
    return open_store();
}

TEST(what_is_staged_outlasts_the_store)
{
    dg_store *store = open_store();
    put(store, "1", "running", "{}");
    put_text(store, "b", "first");
    put_text(store, "c", "first");
    assert_int_equal(commit(store), DG_OK);
    put(store, "1", "undoing", AWKWARD);
    put_text(store, AWKWARD, AWKWARD);
    put_text(store, "b", "second");
    dg_records_drop(store, "things", "c");
    dg_records_put(store, "others", "b", json_true());
    assert_string_equal(records(store), "b=second;" AWKWARD "=" AWKWARD ";");
    dg_cause outcome = DG_INTERNAL;
    dg_store_commit(store, note_outcome, &outcome);
    store = reopen(store);
    assert_int_equal(outcome, DG_INTERNAL);
    assert_string_equal(records(store), "b=second;" AWKWARD "=" AWKWARD ";");
    assert_string_equal(operations(store), "1 undoing " AWKWARD ";");
    dg_store_close(store);
}

static int reported;

static void count_in_order(void *number, const dg_error *failure)
{
    assert_null(failure);
    assert_int_equal(*(int *)number, reported++);
}

TEST(commits_are_reported_in_order)
{
    dg_store *store = open_store();
    int numbers[200];
    reported = 0;
    for (int i = 0; i < 200; i++) {
        numbers[i] = i;
        if (i % 2)
            put(store, "1", "running", dg_format(arena, "%d", i));
        dg_store_commit(store, count_in_order, &numbers[i]);
        event_base_loop(loop, EVLOOP_NONBLOCK);
    }
    AWAIT(reported == 200)
    assert_string_equal(operations(store), "1 running 199;");
    dg_store_close(store);
}

TEST(after_a_failed_commit_memory_and_disk_agree)
{
    dg_store *store = open_store();
    put_text(store, "changed", "old");
    put_text(store, "dropped", "old");
    assert_int_equal(commit(store), DG_OK);

    sql("ALTER TABLE operations RENAME TO aside");
    put_text(store, "added", "new");
    put_text(store, "changed", "new");
    put_text(store, "changed", "newer");
    dg_records_drop(store, "things", "dropped");
    dg_records_insist(store, "things", "fact", json_string("new"));
    put(store, "1", "done", "{}");
    assert_int_equal(commit(store), DG_UNAVAILABLE);
    assert_false(dg_store_is_writable(store, &error));
    assert_string_equal(claim(store, "key", "1"), "failed");
    assert_contains(operations(store), "cannot be read");
    assert_string_equal(records(store), "changed=old;dropped=old;fact=new;");
    assert_string_equal(sql("SELECT count(*) FROM records"), "2 ");

    sql("ALTER TABLE aside RENAME TO operations");
    AWAIT(dg_store_is_writable(store, &error))
    assert_string_equal(sql("SELECT id FROM operations"), "1 ");
    store = reopen(store);
    assert_string_equal(records(store), "changed=old;dropped=old;fact=new;");
    dg_store_close(store);
}

TEST(a_bad_key_fails_only_its_own_commit)
{
    dg_store *store = open_store();
    const char *keys[] = {"caf\xe9", repeated("k", DG_LONGEST_KEY + 1)};
    for (size_t i = 0; i < DG_COUNT(keys); i++) {
        dg_cause outcome = DG_INTERNAL;
        put_text(store, keys[i], "bad");
        dg_store_commit(store, note_outcome, &outcome);
        put_text(store, "good", "good");
        assert_int_equal(commit(store), DG_OK);
        assert_int_equal(outcome, DG_INVALID);
        assert_string_equal(find(store, (dg_operation_filter){.id = keys[i]}), "");
        assert_string_equal(claim(store, keys[i], "1"), "won");
    }
    assert_string_equal(records(store), "good=good;");
    dg_store_close(store);
}

TEST(operations_are_found_newest_first_in_pages)
{
    dg_store *store = open_store();
    const dg_operation_row rows[] = {{"d", "aws", "al", "done", .document = "1"},
                                     {"a", "lab", "al", "running", .document = "2"},
                                     {"c", "aws", "bo", "held", .document = "3"},
                                     {"b", "aws", "al", "done", .document = "4"},
                                     {"a", "lab", "al", "undoing", .document = "5"}};
    for (size_t i = 0; i < DG_COUNT(rows); i++) {
        dg_store_put_operation(store, &rows[i]);
        assert_int_equal(commit(store), DG_OK);
    }
    const struct {
        dg_operation_filter filter;
        const char *found;
    } cases[] = {
        {{.limit = 2}, "b done 4;c held 3;"},
        {{.limit = 2, .before = "c"}, "a undoing 5;d done 1;"},
        {{.before = "d"}, ""},
        {{.id = "c"}, "c held 3;"},
        {{.user = "al", .provider = "aws"}, "b done 4;d done 1;"},
        {{.status = "done", .before = "b"}, "d done 1;"},
        {{.open = true}, "c held 3;a undoing 5;"},
    };
    for (size_t i = 0; i < DG_COUNT(cases); i++)
        assert_string_equal(find(store, cases[i].filter), cases[i].found);
    dg_store_close(store);
}

TEST(a_claim_lasts_unless_its_operation_never_began)
{
    dg_store *store = open_store();
    const char *keys[] = {"begun", "answered", "stillborn", "released"};
    for (size_t i = 0; i < DG_COUNT(keys); i++) {
        assert_string_equal(claim(store, keys[i], keys[i]), "won");
        assert_string_equal(claim(store, keys[i], "rival"), keys[i]);
    }
    put(store, "begun", "running", "{}");
    dg_store_put_claim(store, "answered", "201");
    dg_store_put_claim(store, "released", NULL);
    assert_string_equal(claim(store, "released", "rival"), "won");
    store = reopen(store);
    assert_string_equal(claim(store, "begun", "rival"), "begun");
    assert_string_equal(claim(store, "answered", "rival"), "201");
    assert_string_equal(claim(store, "stillborn", "rival"), "won");
    dg_store_close(store);
}

TEST(the_next_gateway_adopts_what_it_can_run_oldest_first)
{
    dg_store *store = open_store();
    const char *ids[] = {"c", "a", "b"};
    for (size_t i = 0; i < DG_COUNT(ids); i++) {
        put(store, ids[i], "running", "{}");
        assert_int_equal(commit(store), DG_OK);
    }
    put(store, "ended", "failed", "{}");
    dg_operation_row foreign = {"foreign", "lab", "al", "running", .document = "{}"};
    dg_store_put_operation(store, &foreign);
    store = reopen(store);

    assert_string_equal(dg_buffer_string(adopt(store, 0)), "c;a;b;");
    assert_true(dg_store_holds_lease(store));
    foreign.status = "abandoned";
    dg_store_put_operation(store, &foreign);
    assert_string_equal(find(store, (dg_operation_filter){.id = "foreign"}),
                        "foreign abandoned {};");
    dg_store_close(store);
}

TEST(what_was_open_in_a_copy_is_marked_until_it_is_put)
{
    dg_store *store = open_store();
    put(store, "1", "running", "{}");
    assert_int_equal(commit(store), DG_OK);
    put(store, "2", "running", "{}");
    dg_store_close(store);
    sql("UPDATE journal SET birthplace = 'elsewhere'");
    store = open_store();
    put(store, "2", "running", "{}");
    store = reopen(store);
    assert_string_equal(dg_buffer_string(adopt(store, 0)), "1 restored;2;");
    dg_store_close(store);
}

TEST(only_what_is_old_and_ended_is_pruned)
{
    dg_store *store = open_store();
    put(store, "old-done", "done", "{}");
    put(store, "old-open", "undoing", "{}");
    put(store, "recent", "failed", "{}");
    claim(store, "old", "old-done");
    claim(store, "recent", "recent");
    dg_store_close(store);
    sql("UPDATE operations SET created = 0,"
        " updated = updated - 86400000000 * CASE id WHEN 'recent' THEN 29 ELSE 31 END;"
        "UPDATE claims"
        " SET created = created - 3600000000 * CASE operation WHEN 'recent' THEN 23 ELSE 25 END");
    dg_store_close(open_store());
    assert_string_equal(sql("SELECT id FROM operations ORDER BY id"), "old-open recent ");
    assert_string_equal(sql("SELECT operation FROM claims"), "recent ");

    sql("WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100005)"
        " INSERT INTO operations (id, status, created, updated, restored)"
        " SELECT i, 'done', i, 9000000000000000, 0 FROM n");
    dg_store_close(open_store());
    assert_string_equal(sql("SELECT id FROM operations ORDER BY created LIMIT 2"), "old-open 6 ");
}

TEST(inspecting_changes_nothing)
{
    dg_store *store = open_store();
    put_text(store, "a", "kept");
    assert_int_equal(commit(store), DG_OK);
    dg_store *inspector = try_open(DG_STORE_INSPECT);
    assert_string_equal(records(inspector), "a=kept;");
    put_text(inspector, "a", "changed");
    assert_int_equal(commit(inspector), DG_OK);
    dg_store_close(inspector);
    store = reopen(store);
    assert_string_equal(records(store), "a=kept;");
    dg_store_close(store);
}

#define TESTS(ON)                                                                                  \
    {                                                                                              \
        ON(what_is_staged_outlasts_the_store), ON(commits_are_reported_in_order),                  \
            ON(after_a_failed_commit_memory_and_disk_agree),                                       \
            ON(a_bad_key_fails_only_its_own_commit),                                               \
            ON(operations_are_found_newest_first_in_pages),                                        \
            ON(a_claim_lasts_unless_its_operation_never_began),                                    \
            ON(the_next_gateway_adopts_what_it_can_run_oldest_first),                              \
            ON(what_was_open_in_a_copy_is_marked_until_it_is_put),                                 \
            ON(only_what_is_old_and_ended_is_pruned), ON(inspecting_changes_nothing),              \
    }

int main(void)
{
    const struct CMUnitTest on_sqlite[] = TESTS(IN_FOLDER);
    const struct CMUnitTest on_postgres[] = TESTS(ON_POSTGRES);
    return cmocka_run_group_tests(on_sqlite, NULL, NULL) +
           cmocka_run_group_tests(on_postgres, set_up_server, tear_down_server);
}
