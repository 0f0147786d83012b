#include "plan/memo.h"

#include <xxhash.h>

enum {
    SLOTS = 256,
    LONGEST = 6
};

typedef struct {
    uint64_t key;
    size_t count;
    const dg_action *actions[LONGEST];
} entry;

struct dg_memo {
    entry entries[SLOTS];
};

dg_memo *dg_memo_new(dg_arena *arena)
{
    return DG_NEW(arena, dg_memo);
}

/* By text, since a value's id differs from one request to the next. */
static uint64_t mix(uint64_t key, const dg_world *world, dg_term term)
{
    dg_text text = dg_value_of(dg_world_terms(world), term)->text;
    return XXH3_64bits_withSeed(text.data, text.size, key);
}

uint64_t dg_memo_key(const dg_world *world, const dg_state *state, const dg_item *item)
{
    const dg_term_list *decisive = &world->domain->decisive;
    uint64_t key = mix(0, world, dg_class_of(world->goal, dg_world_terms(world), item->node));
    dg_triples unmet = dg_item_unmet(world, state, item);
    DG_EACH (fact, item->facts) {
        key = mix(key + !dg_triples_object(&unmet, fact->subject, fact->predicate), world,
                  fact->predicate);
        if (dg_terms_have(decisive, fact->predicate) || fact->object == DG_NOTHING)
            key = mix(key, world, fact->object);
    }
    DG_EACH (property, *decisive)
        key = mix(key, world, dg_state_value(world, state, item->node, *property));
    return key;
}

bool dg_memo_replay(const dg_memo *memo, uint64_t key, const dg_world *world, const dg_state *state,
                    const dg_item *item, dg_steps *steps)
{
    const entry *found = &memo->entries[key % SLOTS];
    dg_steps replayed = {0};
    for (size_t i = 0; found->key == key && i < found->count; i++) {
        dg_move move = {found->actions[i], item->node};
        dg_step step;
        dg_obstacle obstacle;
        if (!dg_move_allowed(world, state, move) ||
            !dg_step_ground(world, state, move, &step, &obstacle))
            return false;
        state = dg_state_with(world->arena, state, &step.writes);
        DG_PUSH(world->arena, replayed, step);
    }
    if (!replayed.count || dg_item_unmet(world, state, item).count)
        return false;
    *steps = replayed;
    return true;
}

void dg_memo_record(dg_memo *memo, uint64_t key, const dg_item *item, const dg_steps *steps)
{
    entry recorded = {.key = key};
    DG_EACH (step, *steps) {
        if (step->node != item->node || recorded.count == LONGEST)
            return;
        recorded.actions[recorded.count++] = step->action;
    }
    memo->entries[key % SLOTS] = recorded;
}
