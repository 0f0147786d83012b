/* What is particular to a state folder. */
#include "folder.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum {
    PAGE_SIZE = 8192
};

static void assert_holds(dg_store_mode mode, const char *expected)
{
    dg_store *store = try_open(mode);
    assert_non_null(store);
    assert_string_equal(operations(store), expected);
    dg_store_close(store);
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

static void assert_forgets_soon(const char *text)
{
    for (int tries = 0; tries < 100 && is_on_disk(text); tries++)
        usleep(100000);
    assert_false(is_on_disk(text));
}

static mode_t permissions(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & ACCESSPERMS;
}

TEST(a_commit_without_room_is_made_once_there_is_room)
{
    dg_store *store = open_store();
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){500000, usual.rlim_max});
    put(store, "small", "running", "{}");
    put(store, "large", "running", repeated("0123456789", 100000));
    dg_cause outcome = commit(store);
    const char *meanwhile = operations(store);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(outcome, DG_UNAVAILABLE);
    assert_string_equal(meanwhile, "");
    AWAIT(dg_store_is_writable(store, &error))
    assert_string_equal(sqlite_sql("SELECT id FROM operations ORDER BY id"), "large small ");
    assert_string_equal(sqlite_sql("PRAGMA journal_mode"), "wal ");
    dg_store_close(store);
}

TEST(files_are_private_and_forget_what_was_overwritten)
{
    dg_store *store = open_store();
    put(store, "1", "running", repeated("user data ", 2000));
    assert_int_equal(commit(store), DG_OK);
    assert_int_equal(permissions(FOLDER), 0700);
    assert_int_equal(permissions(JOURNAL), 0600);
    assert_int_equal(permissions(JOURNAL "-wal"), 0600);
    assert_true(is_on_disk("user data"));
    put(store, "1", "done", "{}");
    assert_int_equal(commit(store), DG_OK);
    assert_forgets_soon("user data");
    dg_store_close(store);
}

/* Operations that begin, change and end at once, in a fixed disorder. */
static void bustle(dg_store *store, size_t count)
{
    enum {
        OPEN = 40
    };
    const char *open[OPEN] = {0};
    unsigned seed = 1;
    for (size_t i = 0; i < count; i++) {
        const char **next = &open[rand_r(&seed) % OPEN], *other = open[rand_r(&seed) % OPEN];
        if (other)
            put(store, other, "running", repeated("user data ", 50 + (size_t)rand_r(&seed) % 200));
        if (*next)
            put(store, *next, "done", repeated("0123456789", 30 + (size_t)rand_r(&seed) % 90));
        *next = dg_format(arena, "%zu", i);
        put(store, *next, "running", repeated("user data ", 50 + (size_t)rand_r(&seed) % 100));
        if (i % 8 == 0)
            assert_int_equal(commit(store), DG_OK);
    }
    for (size_t i = 0; i < OPEN; i++)
        put(store, open[i], "done", "{}");
    assert_int_equal(commit(store), DG_OK);
}

TEST(rows_that_moved_leave_no_copies)
{
    dg_store *store = open_store();
    bustle(store, 4000);
    assert_forgets_soon("user data");
    assert_string_equal(sqlite_sql("PRAGMA integrity_check"), "ok ");
    assert_string_equal(sqlite_sql("SELECT count(*) FROM operations WHERE status = 'done'"),
                        "4000 ");
    dg_store_close(store);
}

/* A marker in the unused part of the last page stands for what SQLite left there. */
static void leave_remnant(void)
{
    FILE *file = fopen(JOURNAL, "r+b");
    assert_int_equal(fseek(file, -2048, SEEK_END), 0);
    assert_int_not_equal(fputs("user data", file), EOF);
    assert_int_equal(fclose(file), 0);
}

TEST(a_file_that_was_never_scrubbed_is_scrubbed_once)
{
    dg_store *store = open_store();
    put(store, "1", "running", "{}");
    dg_store_close(store);
    sqlite_sql("PRAGMA journal_mode = DELETE; PRAGMA page_size = 4096; VACUUM");
    leave_remnant();
    assert_holds(DG_STORE_SERVE, "1 running {};");
    assert_false(is_on_disk("user data"));
    const char *edition = sqlite_sql("PRAGMA schema_version");
    store = open_store();
    assert_string_equal(dg_buffer_string(adopt(store, 0)), "1;");
    dg_store_close(store);
    assert_string_equal(sqlite_sql("PRAGMA schema_version"), edition);
}

TEST(a_busy_store_keeps_no_tail_of_its_log)
{
    dg_store *store = open_store();
    put(store, "1", "running", repeated("user data ", 1000000));
    assert_int_equal(commit(store), DG_OK);
    for (int commits = 0; commits < 4; commits++) {
        put(store, "1", "running", repeated(commits % 2 ? "0123456789" : "9876543210", 410000));
        assert_int_equal(commit(store), DG_OK);
    }
    struct stat log;
    assert_int_equal(stat(JOURNAL "-wal", &log), 0);
    assert_in_range(log.st_size, 0, 9000000);
    dg_store_close(store);
}

/* It overflows SQLite's cache, which then reads back and rewrites pages that are not yet committed.
 */
TEST(a_large_commit_is_whole_in_the_log)
{
    dg_store *store = open_store();
    for (size_t i = 0; i < 3000; i++)
        put(store, dg_format(arena, "%zu", i * 7919 % 3000), i % 3 ? "running" : "done",
            repeated("0123456789", 250));
    assert_int_equal(commit(store), DG_OK);
    assert_string_equal(
        sqlite_sql("PRAGMA integrity_check; SELECT sum(length(document)) FROM operations"),
        "ok 7500000 ");
    dg_store_close(store);
}

TEST(ended_operations_give_back_the_room_that_they_took_while_open)
{
    dg_store *store = open_store();
    for (size_t burst = 0; burst < 20; burst++)
        for (int ended = 0; ended <= 1; ended++) {
            for (size_t i = 0; i < 50; i++)
                put(store, dg_format(arena, "%zu.%zu", burst, i), ended ? "done" : "running",
                    repeated("0123456789", ended ? 80 : 300));
            assert_int_equal(commit(store), DG_OK);
        }
    assert_string_equal(sqlite_sql("SELECT page_count * page_size / sum(length(document))"
                                   " FROM operations, pragma_page_count, pragma_page_size"),
                        "1 ");
    dg_store_close(store);
}

TEST(a_write_that_nobody_awaits_is_made_too)
{
    dg_store *store = open_store();
    dg_records_insist(store, "things", "key", json_string("unawaited"));
    AWAIT(is_on_disk("unawaited"))
    dg_store_close(store);
}

TEST(one_gateway_serves_a_folder_while_others_may_look)
{
    assert_holds(DG_STORE_INSPECT, "");
    assert_int_not_equal(access(FOLDER, F_OK), 0);
    dg_store *store = open_store();
    put(store, "1", "running", "{}");
    assert_int_equal(commit(store), DG_OK);
    assert_null(try_open(DG_STORE_SERVE));
    assert_contains(error.message, "in use by another gateway");
    assert_holds(DG_STORE_INSPECT, "1 running {};");
    dg_store_close(store);
}

static void commit_and_die(const char *id)
{
    pid_t child = fork();
    if (!child) {
        loop = event_base_new();
        dg_store *store = open_store();
        put(store, id, "running", "{}");
        commit(store);
        (void)raise(SIGKILL);
    }
    waitpid(child, NULL, 0);
}

TEST(a_log_that_a_kill_cut_short_is_no_obstacle)
{
    static const off_t SIZES[] = {0, 31, 32, 33, 32 + 24, 32 + 24 + PAGE_SIZE};
    commit_and_die("1");
    for (size_t i = 0; i < DG_COUNT(SIZES); i++) {
        assert_holds(DG_STORE_SERVE, "1 running {};");
        commit_and_die("2");
        assert_int_equal(truncate(JOURNAL "-wal", SIZES[i]), 0);
        assert_holds(DG_STORE_INSPECT, "1 running {};");
    }
    assert_holds(DG_STORE_SERVE, "1 running {};");
}

TEST(a_reported_commit_survives_a_kill)
{
    commit_and_die("1");
    dg_buffer before = snapshot();
    assert_holds(DG_STORE_INSPECT, "1 running {};");
    assert_unchanged(before);
    assert_holds(DG_STORE_SERVE, "1 running {};");
}

static void copy_file(const char *from, const char *to)
{
    FILE *source = fopen(from, "rb");
    FILE *target = fopen(to, "wb");
    assert_true(source && target);
    for (int byte; (byte = getc(source)) != EOF;)
        assert_int_not_equal(putc(byte, target), EOF);
    assert_int_equal(fclose(source) | fclose(target), 0);
}

static void assert_adopts(const char *expected)
{
    dg_store *store = open_store();
    assert_string_equal(dg_buffer_string(adopt(store, 0)), expected);
    dg_store_close(store);
}

TEST(a_backup_is_known_for_one_even_when_written_over_the_original)
{
    assert_false(dg_store_back_up(FOLDER, "backup", &error));
    assert_contains(error.message, "holds no journal");
    dg_store *store = open_store();
    put(store, "1", "running", "{}");
    assert_int_equal(commit(store), DG_OK);
    assert_true(dg_store_back_up(FOLDER, "backup", &error));
    assert_int_equal(permissions("backup/journal.sqlite3"), 0600);
    assert_false(dg_store_back_up(FOLDER, "backup", &error));
    assert_contains(error.message, "holds a journal already");
    dg_store_close(store);
    assert_adopts("1;");
    copy_file("backup/journal.sqlite3", JOURNAL);
    assert_adopts("1 restored;");
}

TEST(a_plain_copy_is_known_for_one_and_a_renamed_folder_is_not)
{
    dg_store *store = open_store();
    put(store, "1", "running", "{}");
    dg_store_close(store);
    assert_int_equal(mkdir("copy", S_IRWXU), 0);
    copy_file(JOURNAL, "copy/journal.sqlite3");
    place = "copy";
    assert_adopts("1 restored;");
    place = "renamed";
    assert_int_equal(rename(FOLDER, place), 0);
    assert_adopts("1;");
}

static void assert_refused(const char *cause)
{
    dg_buffer before = snapshot();
    for (dg_store_mode mode = DG_STORE_SERVE; mode <= DG_STORE_INSPECT; mode++) {
        assert_null(try_open(mode));
        assert_contains(error.message, JOURNAL);
        assert_contains(error.message, cause);
        assert_unchanged(before);
    }
    assert_int_equal(remove(JOURNAL), 0);
}

TEST(other_files_are_refused_untouched)
{
    assert_holds(DG_STORE_SERVE, "");
    sqlite_sql("PRAGMA user_version = 3");
    assert_refused("newer Dragoman");
    sqlite_sql("CREATE TABLE recipes (name)");
    assert_refused("not a Dragoman journal");
    write_file(JOURNAL, repeated("not SQLite ", 100));
    assert_refused("not a database");

    assert_holds(DG_STORE_SERVE, "");
    FILE *file = fopen(JOURNAL, "r+b");
    assert_int_equal(fseek(file, PAGE_SIZE, SEEK_SET), 0);
    assert_int_not_equal(fputs("a damaged second page", file), EOF);
    assert_int_equal(fclose(file), 0);
    assert_refused("corrupt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_commit_without_room_is_made_once_there_is_room),
        IN_FOLDER(files_are_private_and_forget_what_was_overwritten),
        IN_FOLDER(rows_that_moved_leave_no_copies),
        IN_FOLDER(a_file_that_was_never_scrubbed_is_scrubbed_once),
        IN_FOLDER(a_busy_store_keeps_no_tail_of_its_log),
        IN_FOLDER(a_large_commit_is_whole_in_the_log),
        IN_FOLDER(ended_operations_give_back_the_room_that_they_took_while_open),
        IN_FOLDER(a_write_that_nobody_awaits_is_made_too),
        IN_FOLDER(one_gateway_serves_a_folder_while_others_may_look),
        IN_FOLDER(a_log_that_a_kill_cut_short_is_no_obstacle),
        IN_FOLDER(a_reported_commit_survives_a_kill),
        IN_FOLDER(a_backup_is_known_for_one_even_when_written_over_the_original),
        IN_FOLDER(a_plain_copy_is_known_for_one_and_a_renamed_folder_is_not),
        IN_FOLDER(other_files_are_refused_untouched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
