#include "provider/command.h"

#include "../scratch.h"
#include "base/clock.h"

#include <sys/wait.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *failure, *output;

static void record(void *context, const char *why, dg_text text)
{
    (void)context;
    failure = dg_copy(arena, why);
    output = dg_copy_text(arena, text);
}

static void run(const char *const *words, double timeout, bool to_the_end)
{
    struct event_base *loop = event_base_new();
    dg_arena *scope = dg_arena_new();
    failure = output = NULL;
    dg_command_run(scope, loop, (dg_command){words, timeout, record, NULL});
    assert_null(output);
    if (to_the_end)
        event_base_dispatch(loop);
    dg_arena_free(scope);
    event_base_free(loop);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1); /* no child is left */
}

TEST(passes_words_unexpanded_and_collects_the_output)
{
    run(WORDS("printf", "%s|", "a b", "$HOME;*"), 20, true);
    assert_null(failure);
    assert_string_equal(output, "a b|$HOME;*|");
}

TEST(reports_a_failure_without_arguments_or_standard_error)
{
    run(WORDS("sh", "-c", "echo secret >&2; exit 3"), 20, true);
    assert_string_equal(failure, "sh exited with status 3");
    run(WORDS("./absent", "secret"), 20, true);
    assert_string_equal(failure, "./absent cannot be run: No such file or directory");
}

TEST(ends_a_slow_program)
{
    double start = dg_now();
    run(WORDS("sleep", "60"), 0.05, true);
    assert_string_equal(failure, "sleep did not finish within 0.05 seconds");
    assert_true(dg_now() - start < 30);
}

TEST(ends_a_talkative_program)
{
    run(WORDS("yes"), 20, true);
    assert_string_equal(failure, "yes printed more than 1 MiB");
}

TEST(ends_with_its_arena_without_calling_back)
{
    run(WORDS("sleep", "60"), 20, false);
    assert_null(output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(passes_words_unexpanded_and_collects_the_output),
        IN_SCRATCH(reports_a_failure_without_arguments_or_standard_error),
        IN_SCRATCH(ends_a_slow_program),
        IN_SCRATCH(ends_a_talkative_program),
        IN_SCRATCH(ends_with_its_arena_without_calling_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
