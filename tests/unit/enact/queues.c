#include "enact/queues.h"

#include "../scratch.h"

static dg_table queues;
static size_t wakings;

static void count_waking(void *holder)
{
    (void)holder;
    wakings++;
}

/* `locks` has a letter for each: a capital if it is exclusive. */
static dg_ticket *ticket(long long revision, const char *locks)
{
    dg_ticket *made = DG_NEW(arena, dg_ticket);
    *made = (dg_ticket){.rank.revision = revision, .wake = count_waking};
    for (; *locks; locks++)
        assert_true(dg_queue_join(&queues, made, (char[]){(char)(*locks | ' '), 0}, *locks >= 'a'));
    return made;
}

/* Lets all go that may, turn by turn, and says in which turn each went. */
static const char *turns(dg_ticket **tickets, size_t count)
{
    char *went = dg_copy(arena, repeated("-", count));
    for (size_t turn = 0; turn < count; turn++) {
        for (size_t i = 0; i < count; i++)
            if (went[i] == '-' && !dg_ticket_is_behind(tickets[i]))
                went[i] = (char)('1' + turn);
        for (size_t i = 0; i < count; i++)
            if (went[i] != '-')
                dg_queues_leave(&queues, tickets[i]);
    }
    assert_int_equal(queues.count, 0);
    dg_table_clear(&queues, NULL);
    return went;
}

TEST(sharers_go_together_and_do_not_starve_the_one_between_them)
{
    dg_ticket *all[] = {ticket(1, "nA"), ticket(2, "nB"), ticket(3, "N"), ticket(4, "n"),
                        ticket(5, "C")};
    assert_string_equal(turns(all, DG_COUNT(all)), "11231");
}

TEST(rank_decides_and_not_the_order_in_which_they_become_known)
{
    dg_ticket *all[] = {ticket(3, "AB"), ticket(2, "BA"), ticket(4, "B"), ticket(1, "A")};
    dg_ticket_move(all[1], (dg_rank){.revision = 4, .serial = 1});
    assert_string_equal(turns(all, DG_COUNT(all)), "2431");
}

TEST(of_a_thousand_that_wait_only_the_next_is_woken)
{
    dg_ticket *all[1000];
    for (size_t i = 0; i < DG_COUNT(all); i++)
        all[i] = ticket((long long)i, "A");
    wakings = 0;
    for (size_t i = 0; i < DG_COUNT(all); i++) {
        assert_int_equal(wakings, i);
        assert_false(dg_ticket_is_behind(all[i]));
        dg_queues_leave(&queues, all[i]);
    }
    dg_table_clear(&queues, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(sharers_go_together_and_do_not_starve_the_one_between_them),
        IN_SCRATCH(rank_decides_and_not_the_order_in_which_they_become_known),
        IN_SCRATCH(of_a_thousand_that_wait_only_the_next_is_woken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
