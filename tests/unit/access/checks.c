#include "access/checks.h"

#include "../scratch.h"
#include "access/recent.h"

static const dg_user USER = {.name = "al"};
static const dg_error WRONG = {DG_INVALID, "wrong"};

typedef struct {
    dg_attempt attempt;
    bool ended;
    dg_cause cause;
} trial;

static struct {
    dg_check *check; /* the one under way */
    const char *password;
    size_t count;
} begun;

static void begin(void *context, dg_check *check, dg_arena *own, const dg_credential *given)
{
    (void)context, (void)own;
    assert_null(begun.check);
    begun.check = check;
    begun.password = given->value;
    begun.count++;
}

static dg_checks *new_checks(void)
{
    begun.count = 0;
    return dg_checks_new(arena, 1, begin, NULL);
}

static void end_next(void)
{
    dg_check *check = begun.check;
    begun.check = NULL;
    if (dg_same(begun.password, "right"))
        dg_check_pass(check, &USER, 3600);
    else
        dg_check_fail(check, &WRONG);
}

static void end_all(void)
{
    while (begun.check)
        end_next();
}

static void record(dg_attempt *attempt, const dg_user *user, const dg_error *cause)
{
    trial *self = (trial *)attempt;
    assert_false(self->ended);
    self->ended = true;
    self->cause = user ? DG_OK : cause->cause;
}

static const trial *submit(dg_checks *checks, const char *address, const char *name,
                           const char *password)
{
    dg_exchange *exchange = DG_NEW(arena, dg_exchange);
    exchange->arena = arena;
    assert_true(dg_ip_parse(address, &exchange->client));
    trial *self = DG_NEW(arena, trial);
    self->attempt = (dg_attempt){
        .exchange = exchange, .credential = {DG_PASSWORD, name, password}, .done = record};
    dg_checks_submit(checks, &self->attempt);
    return self;
}

static bool ended_with(const trial *self, dg_cause cause)
{
    return self->ended && self->cause == cause;
}

TEST(one_credential_is_checked_once)
{
    dg_checks *checks = new_checks();
    const trial *first = submit(checks, "192.0.2.1", "al", "right");
    const trial *twin = submit(checks, "192.0.2.2", "al", "right");
    const trial *wrong = submit(checks, "192.0.2.1", "al", "stale");
    end_all();
    assert_true(ended_with(first, DG_OK) && ended_with(twin, DG_OK));
    assert_true(ended_with(wrong, DG_INVALID));
    for (int i = 0; i < 100; i++) {
        assert_true(ended_with(submit(checks, "192.0.2.1", "al", "stale"), DG_INVALID));
        assert_true(ended_with(submit(checks, "192.0.2.1", "al", "right"), DG_OK));
    }
    assert_int_equal(begun.count, 2);
}

TEST(a_flood_is_bounded_and_waits_behind_other_addresses)
{
    dg_checks *checks = new_checks();
    const trial *last = NULL;
    for (int i = 0; i < 1000; i++)
        last = submit(checks, dg_format(arena, "2001:db8::%d", i), dg_format(arena, "u%d", i), "x");
    assert_true(ended_with(last, DG_THROTTLED));
    const trial *honest = submit(checks, "192.0.2.1", "u1", "right");
    for (int i = 0; i < 3; i++)
        end_next();
    assert_true(ended_with(honest, DG_OK));
    end_all();
    assert_in_range(begun.count, 100, 130);
}

TEST(a_guesser_learns_nothing_from_what_is_remembered)
{
    dg_checks *checks = new_checks();
    submit(checks, "192.0.2.1", "al", "right");
    end_all();
    for (int i = 0; i < 50; i++)
        submit(checks, "192.0.2.66", "al", dg_format(arena, "guess %d", i));
    assert_true(ended_with(submit(checks, "192.0.2.66", "al", "right"), DG_THROTTLED));
    assert_true(ended_with(submit(checks, "192.0.2.1", "al", "right"), DG_OK));
    end_all();
}

TEST(the_memory_drops_what_is_old_or_unused)
{
    dg_recent *recent = dg_recent_new(arena, 2);
    dg_recent_put(recent, "used", json_integer(1), 3600);
    dg_recent_put(recent, "unused", json_integer(2), 3600);
    assert_non_null(dg_recent_get(recent, "used"));
    dg_recent_put(recent, "old", json_integer(3), 0);
    assert_non_null(dg_recent_get(recent, "used"));
    assert_null(dg_recent_get(recent, "unused"));
    assert_null(dg_recent_get(recent, "old"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(one_credential_is_checked_once),
        IN_SCRATCH(a_flood_is_bounded_and_waits_behind_other_addresses),
        IN_SCRATCH(a_guesser_learns_nothing_from_what_is_remembered),
        IN_SCRATCH(the_memory_drops_what_is_old_or_unused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
