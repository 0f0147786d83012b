#include "store/store.h"

#include "../scratch.h"

#include <glob.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define FOLDER "st%41te?#"
#define JOURNAL FOLDER "/journal.sqlite3"

static struct event_base *loop;

static dg_store *open_store(dg_store_mode mode)
{
    if (!loop)
        loop = event_base_new();
    return dg_store_open(loop, FOLDER, mode, &error);
}

static void note_outcome(void *outcome, const dg_error *failure)
{
    *(dg_cause *)outcome = failure ? failure->cause : DG_OK;
}

static dg_cause commit(dg_store *store)
{
    dg_cause outcome = DG_INTERNAL;
    dg_store_commit(store, note_outcome, &outcome);
    assert_int_equal(outcome, DG_INTERNAL);
    event_base_dispatch(loop);
    return outcome;
}

static void put(dg_store *store, const char *id, const char *status, const char *document)
{
    dg_store_put_operation(store, &(dg_operation_row){id, "aws", "al", status, document});
}

static void describe_operation(void *text, const dg_operation_row *row)
{
    dg_appendf(text, "%s %s %s %s %s;", row->id, row->provider, row->user, row->status,
               row->document);
}

static void describe_entity(void *text, const dg_entity_row *row)
{
    const char *fields[] = {row->kind, row->id, row->native_id, row->owner, row->message};
    for (size_t i = 0; i < DG_COUNT(fields); i++)
        dg_appendf(text, "%s ", fields[i] ? fields[i] : "-");
    DG_EACH (pair, row->attributes)
        dg_appendf(text, "%s=%s,", pair->name, pair->value);
}

static const char *contents(dg_store *store)
{
    dg_buffer text = {.arena = arena};
    assert_non_null(store);
    assert_true(dg_store_each_open_operation(store, describe_operation, &text, &error));
    assert_true(dg_store_each_entity(store, describe_entity, &text, &error));
    return dg_buffer_string(&text);
}

static void assert_holds(dg_store_mode mode, const char *expected)
{
    dg_store *store = open_store(mode);
    assert_string_equal(contents(store), expected);
    dg_store_close(store);
}

static int note_value(void *text, int count, char **values, char **names)
{
    (void)count, (void)names;
    dg_appendf(text, "%s ", values[0]);
    return 0;
}

static const char *sql(const char *statements)
{
    sqlite3 *database = NULL;
    dg_buffer values = {.arena = arena};
    sqlite3_open(JOURNAL, &database);
    assert_int_equal(sqlite3_exec(database, statements, note_value, &values, NULL), SQLITE_OK);
    sqlite3_close(database);
    return dg_buffer_string(&values);
}

/* The names and bytes of all files in the folder. */
static dg_buffer snapshot(void)
{
    dg_buffer all = {.arena = arena};
    glob_t found;
    assert_int_equal(glob(FOLDER "/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        dg_append(&all, found.gl_pathv[i]);
        FILE *file = fopen(found.gl_pathv[i], "rb");
        char chunk[BUFSIZ];
        while (!feof(file) && !ferror(file))
            dg_append_text(&all, (dg_text){chunk, fread(chunk, 1, sizeof chunk, file)});
        assert_int_equal(fclose(file), 0);
    }
    globfree(&found);
    return all;
}

static void assert_unchanged(dg_buffer before)
{
    dg_buffer after = snapshot();
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.data, before.data, before.size);
}

static bool is_on_disk(const char *text)
{
    dg_buffer all = snapshot();
    return memmem(all.data, all.size, text, strlen(text));
}

static mode_t permissions(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & ACCESSPERMS;
}

TEST(committed_rows_outlast_the_store)
{
    dg_store *store = open_store(DG_STORE_SERVE);
    dg_pair attributes[] = {{"z", "Žluť 東京 \"x\"\\"}, {"a", ""}};
    put(store, "1", "running", "{}");
    put(store, "2", "running", "{}");
    dg_store_put_entity(store, &(dg_entity_row){"compute", "x", NULL, "bo", "late", {0}});
    dg_store_put_entity(store, &(dg_entity_row){.kind = "storage", .id = "x"});
    dg_store_commit(store, NULL, NULL);
    put(store, "1", "undoing", "[1]");
    put(store, "2", "done", "{}");
    dg_store_put_entity(store,
                        &(dg_entity_row){"compute", "x", "i-1", "al", NULL, {attributes, 2, 2}});
    dg_store_drop_entity(store, "storage", "x");
    dg_cause outcome = DG_INTERNAL;
    dg_store_commit(store, note_outcome, &outcome);
    put(store, "only staged", "running", "{}");
    dg_store_close(store);
    assert_int_equal(outcome, DG_INTERNAL);
    assert_holds(DG_STORE_SERVE, "1 aws al undoing [1];compute x i-1 al - z=Žluť 東京 \"x\"\\,a=,");
    assert_string_equal(sql("PRAGMA user_version; PRAGMA journal_mode"), "1 wal ");
}

static int reported;

static void count_in_order(void *number, const dg_error *failure)
{
    assert_null(failure);
    assert_int_equal(*(int *)number, reported++);
}

TEST(commits_are_reported_in_order)
{
    dg_store *store = open_store(DG_STORE_INSPECT);
    int numbers[200];
    for (int i = 0; i < 200; i++) {
        numbers[i] = i;
        if (i % 2)
            put(store, "1", "running", dg_format(arena, "%d", i));
        dg_store_commit(store, count_in_order, &numbers[i]);
    }
    event_base_dispatch(loop);
    assert_int_equal(reported, 200);
    assert_string_equal(contents(store), "1 aws al running 199;");
    dg_store_close(store);
    assert_int_not_equal(access(FOLDER, F_OK), 0);
}

TEST(a_commit_without_room_fails_whole_and_the_next_works)
{
    dg_store *store = open_store(DG_STORE_SERVE);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){500000, usual.rlim_max});
    put(store, "small", "running", "{}");
    put(store, "large", "running", repeated("0123456789", 100000));
    dg_cause outcome = commit(store);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(outcome, DG_UNAVAILABLE);
    put(store, "later", "running", "{}");
    assert_int_equal(commit(store), DG_OK);
    assert_string_equal(contents(store), "later aws al running {};");
    dg_store_close(store);
}

TEST(files_are_private_and_forget_what_was_overwritten)
{
    dg_store *store = open_store(DG_STORE_SERVE);
    put(store, "1", "running", repeated("user data ", 2000));
    assert_int_equal(commit(store), DG_OK);
    assert_int_equal(permissions(FOLDER), 0700);
    assert_int_equal(permissions(JOURNAL), 0600);
    assert_int_equal(permissions(JOURNAL "-wal"), 0600);
    assert_true(is_on_disk("user data"));
    put(store, "1", "done", "{}");
    assert_int_equal(commit(store), DG_OK);
    for (int tries = 0; tries < 100 && is_on_disk("user data"); tries++)
        usleep(100000);
    assert_false(is_on_disk("user data"));
    dg_store_close(store);
}

TEST(one_gateway_serves_a_folder_while_others_may_look)
{
    dg_store *store = open_store(DG_STORE_SERVE);
    put(store, "1", "running", "{}");
    assert_int_equal(commit(store), DG_OK);
    assert_null(open_store(DG_STORE_SERVE));
    assert_contains(error.message, "in use by another gateway");
    assert_holds(DG_STORE_INSPECT, "1 aws al running {};");
    dg_store_close(store);

    dg_buffer before = snapshot();
    store = open_store(DG_STORE_INSPECT);
    put(store, "2", "running", "{}");
    assert_int_equal(commit(store), DG_OK);
    dg_store_close(store);
    assert_unchanged(before);
}

TEST(a_reported_commit_survives_a_kill)
{
    pid_t child = fork();
    if (!child) {
        loop = event_base_new();
        dg_store *store = open_store(DG_STORE_SERVE);
        put(store, "1", "running", "{}");
        commit(store);
        (void)raise(SIGKILL);
    }
    waitpid(child, NULL, 0);
    dg_buffer before = snapshot();
    assert_holds(DG_STORE_INSPECT, "1 aws al running {};");
    assert_unchanged(before);
    assert_holds(DG_STORE_SERVE, "1 aws al running {};");
}

static void assert_refused(const char *cause)
{
    dg_buffer before = snapshot();
    for (dg_store_mode mode = DG_STORE_SERVE; mode <= DG_STORE_INSPECT; mode++) {
        assert_null(open_store(mode));
        assert_contains(error.message, JOURNAL);
        assert_contains(error.message, cause);
        assert_unchanged(before);
    }
    assert_int_equal(remove(JOURNAL), 0);
}

TEST(other_files_are_refused_untouched)
{
    assert_holds(DG_STORE_SERVE, "");
    sql("PRAGMA user_version = 2");
    assert_refused("newer Dragoman");
    sql("CREATE TABLE recipes (name)");
    assert_refused("not a Dragoman journal");
    write_file(JOURNAL, repeated("not SQLite ", 100));
    assert_refused("not a database");

    assert_holds(DG_STORE_SERVE, "");
    FILE *file = fopen(JOURNAL, "r+b");
    assert_int_equal(fseek(file, 4096, SEEK_SET), 0);
    assert_int_not_equal(fputs("a damaged second page", file), EOF);
    assert_int_equal(fclose(file), 0);
    assert_refused("corrupt");
}

TEST(only_old_finished_operations_are_pruned)
{
    dg_store *store = open_store(DG_STORE_SERVE);
    put(store, "old-done", "done", "{}");
    put(store, "old-open", "undoing", "{}");
    put(store, "recent", "failed", "{}");
    assert_int_equal(commit(store), DG_OK);
    dg_store_close(store);
    sql("UPDATE operations SET updated = updated - 86400 * iif(id = 'recent', 29, 31)");
    dg_store_close(open_store(DG_STORE_SERVE));
    assert_string_equal(sql("SELECT id FROM operations ORDER BY id"), "old-open recent ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(committed_rows_outlast_the_store),
        IN_SCRATCH(commits_are_reported_in_order),
        IN_SCRATCH(a_commit_without_room_fails_whole_and_the_next_works),
        IN_SCRATCH(files_are_private_and_forget_what_was_overwritten),
        IN_SCRATCH(one_gateway_serves_a_folder_while_others_may_look),
        IN_SCRATCH(a_reported_commit_survives_a_kill),
        IN_SCRATCH(other_files_are_refused_untouched),
        IN_SCRATCH(only_old_finished_operations_are_pruned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
