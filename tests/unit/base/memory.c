#include "../scratch.h"
#include "base/spares.h"
#include "base/table.h"

#include <stdalign.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

TEST(allocations_are_zeroed_aligned_and_apart)
{
    static const size_t SIZES[] = {0, 1, 17, 8191, 8192, 100000, 3};
    unsigned char *blocks[DG_COUNT(SIZES)];
    for (size_t i = 0; i < DG_COUNT(SIZES); i++) {
        blocks[i] = dg_alloc(arena, SIZES[i]);
        assert_int_equal((uintptr_t)blocks[i] % alignof(max_align_t), 0);
        for (size_t at = 0; at < SIZES[i]; at++)
            assert_int_equal(blocks[i][at]++, 0);
    }
    for (size_t i = 0; i < DG_COUNT(SIZES); i++)
        for (size_t at = 0; at < SIZES[i]; at++)
            assert_int_equal(blocks[i][at], 1);
}

TEST(the_sanitizer_knows_where_an_allocation_ends)
{
#ifdef __SANITIZE_ADDRESS__
    for (size_t size = 1; size < 20000; size += 1 + size / 8) {
        char *memory = dg_alloc_raw(arena, size);
        dg_alloc_raw(arena, 1);
        assert_null(__asan_region_is_poisoned(memory, size));
        assert_true(__asan_address_is_poisoned(memory + size));
    }
#else
    skip();
#endif
}

static dg_buffer cleaned;

static void note(void *name)
{
    dg_append(&cleaned, name);
}

TEST(cleanups_run_newest_first_while_the_memory_lives)
{
    dg_arena *inner = dg_arena_new();
    cleaned = (dg_buffer){.arena = arena};
    dg_arena_defer(inner, note, dg_copy(inner, "old"));
    dg_arena_defer(inner, note, dg_copy(inner, "new "));
    dg_arena_free(inner);
    assert_string_equal(dg_buffer_string(&cleaned), "new old");
}

TEST(a_vector_keeps_its_order_as_it_grows)
{
    DG_VECTOR(int) numbers = {0};
    DG_PUSH(arena, numbers, 0);
    for (size_t i = 0; i < 999; i++)
        DG_PUSH(arena, numbers, numbers.items[i] + 1);
    int expected = 0;
    DG_EACH (number, numbers)
        assert_int_equal(*number, expected++);
    assert_int_equal(expected, 1000);
}

static void mark(void *value)
{
    *(char *)value = '!';
}

TEST(a_table_adds_replaces_and_removes)
{
    dg_table table = {0};
    char values[500] = {0};
    assert_null(dg_table_get(&table, "0"));
    dg_table_remove(&table, "0");
    for (size_t i = 0; i < sizeof values; i++)
        dg_table_put(&table, dg_format(arena, "%zu", i), &values[i]);
    dg_table_put(&table, "7", &values[9]);
    for (size_t i = 0; i < sizeof values; i += 2)
        dg_table_remove(&table, dg_format(arena, "%zu", i));
    assert_int_equal(table.count, 250);
    assert_null(dg_table_get(&table, "498"));
    assert_ptr_equal(dg_table_get(&table, "499"), &values[499]);
    assert_ptr_equal(dg_table_get(&table, "7"), &values[9]);
    dg_table_clear(&table, mark);
    assert_memory_equal(&values[4], "\0!\0\0\0!", 6);
    assert_null(dg_table_get(&table, "499"));
}

TEST(a_table_loses_nothing_as_entries_come_and_go)
{
    dg_table table = {0};
    const char *keys[96];
    bool present[DG_COUNT(keys)] = {0};
    for (size_t i = 0; i < DG_COUNT(keys); i++)
        keys[i] = dg_format(arena, "key %zu", i);
    for (unsigned seed = 1, turns = 0; turns < 3000; turns++) {
        size_t chosen = (size_t)rand_r(&seed) % DG_COUNT(keys);
        present[chosen] = rand_r(&seed) % 8;
        if (present[chosen])
            dg_table_put(&table, keys[chosen], &present[chosen]);
        else
            dg_table_remove(&table, keys[chosen]);
        for (size_t i = 0; i < DG_COUNT(keys); i++)
            assert_ptr_equal(dg_table_get(&table, keys[i]), present[i] ? &present[i] : NULL);
    }
    dg_table_clear(&table, NULL);
}

/* AddressSanitizer fails a write past the true end of a block, and a block that is never freed. */
TEST(a_spare_serves_only_sizes_that_it_has_room_for)
{
    dg_spares_keep();
    for (size_t size = 1; size < 600000; size += 1 + size / 16) {
        dg_free(malloc(size));
        char *larger = memset(dg_malloc(size + 1), 1, size + 1);
        dg_free(larger);
        char *zeroed = dg_calloc(1, size + 1);
        assert_true(zeroed == larger || size > 200000);
        assert_null(memchr(zeroed, 1, size + 1));
        zeroed[size] = 2;
        char *grown = dg_realloc(zeroed, 2 * size + 1);
        grown[2 * size] = grown[size];
        assert_int_equal(grown[2 * size], 2);
        free(grown);
    }
    dg_spares_drop();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(allocations_are_zeroed_aligned_and_apart),
        IN_SCRATCH(the_sanitizer_knows_where_an_allocation_ends),
        IN_SCRATCH(cleanups_run_newest_first_while_the_memory_lives),
        IN_SCRATCH(a_vector_keeps_its_order_as_it_grows),
        IN_SCRATCH(a_table_adds_replaces_and_removes),
        IN_SCRATCH(a_table_loses_nothing_as_entries_come_and_go),
        IN_SCRATCH(a_spare_serves_only_sizes_that_it_has_room_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
