#include "graph/relation.h"

enum {
    FIRST_SLOTS = 32
};

static const uint32_t END = UINT32_MAX;

/* Its key is that of its first row. A vacant slot has no length. */
typedef struct dg_chain {
    uint32_t first, last, length;
} chain;

dg_relation *dg_relation_new(dg_arena *arena, dg_term predicate, dg_relation *below)
{
    dg_relation *relation = dg_alloc_raw(arena, sizeof *relation);
    *relation = (dg_relation){.arena = arena, .below = below, .predicate = predicate};
    relation->rows.items = relation->first_rows;
    relation->rows.capacity = DG_COUNT(relation->first_rows);
    return relation;
}

dg_relation *dg_relation_copy(dg_arena *arena, const dg_relation *original)
{
    dg_relation *relation = dg_relation_new(arena, original->predicate, original->below);
    relation->highest_subject = original->highest_subject;
    relation->rows.count = relation->rows.capacity = original->rows.count;
    relation->rows.items =
        dg_duplicate(arena, original->rows.items, original->rows.count * sizeof(dg_row));
    return relation;
}

static uint64_t key_of(dg_route by, const dg_row *row)
{
    return by == DG_BY_SUBJECT  ? row->subject
           : by == DG_BY_OBJECT ? row->object
                                : (uint64_t)row->subject << 32 | row->object;
}

/* The chain of the rows that are like this one, or the vacant slot where it would go. */
static inline chain *probe(const dg_relation *relation, dg_route by, const dg_row *like)
{
    const dg_index *index = &relation->indexes[by];
    uint64_t key = key_of(by, like);
    for (uint32_t at = dg_scatter(key, index->mask);; at++) {
        chain *each = &index->chains[at & index->mask];
        if (!each->length || key_of(by, &relation->rows.items[each->first]) == key)
            return each;
    }
}

static void grow(dg_relation *relation, dg_route by)
{
    dg_index *index = &relation->indexes[by];
    dg_index old = *index;
    index->mask = old.chains ? old.mask * 4 + 3 : FIRST_SLOTS - 1;
    /* Objects repeat a lot; other keys are nearly as many as the rows. */
    while (by != DG_BY_OBJECT && index->mask < relation->rows.count * 2)
        index->mask = index->mask * 2 + 1;
    index->chains = DG_NEW_ARRAY(relation->arena, chain, (size_t)index->mask + 1);
    for (uint32_t i = 0; old.chains && i <= old.mask; i++)
        if (old.chains[i].length)
            *probe(relation, by, &relation->rows.items[old.chains[i].first]) = old.chains[i];
}

static void extend_index(dg_relation *relation, dg_route by)
{
    if (!relation->indexes)
        relation->indexes = DG_NEW_ARRAY(relation->arena, dg_index, DG_BY_SCAN);
    dg_index *index = &relation->indexes[by];
    if (!index->next.items) {
        index->next.capacity = relation->rows.capacity;
        index->next.items = dg_alloc_raw(relation->arena, index->next.capacity * sizeof(uint32_t));
    }
    for (uint32_t row = (uint32_t)index->next.count; row < relation->rows.count; row++) {
        if (index->keys * 2 >= index->mask)
            grow(relation, by);
        DG_PUSH(relation->arena, index->next, END);
        chain *found = probe(relation, by, &relation->rows.items[row]);
        if (found->length++) {
            index->next.items[found->last] = row;
        } else {
            found->first = row;
            index->keys++;
        }
        found->last = row;
    }
}

static inline const chain *look_up(dg_relation *relation, dg_route by, dg_row like)
{
    if (!relation->indexes || relation->indexes[by].next.count < relation->rows.count)
        extend_index(relation, by);
    return probe(relation, by, &like);
}

dg_walk dg_walk_indexed(dg_relation *relation, dg_term subject, dg_term object)
{
    dg_row like = {subject, object, 0};
    dg_route by = subject ? DG_BY_SUBJECT : DG_BY_OBJECT;
    const chain *found = look_up(relation, by, like);
    if (subject && object && found->length > DG_SCAN_LIMIT) {
        by = DG_BY_BOTH;
        found = look_up(relation, by, like);
    }
    return (dg_walk){found->length ? found->first : END, by};
}

dg_walk dg_walk_since(const dg_relation *relation, uint32_t serial)
{
    uint32_t row = (uint32_t)relation->rows.count;
    while (row && relation->rows.items[row - 1].serial >= serial)
        row--;
    return (dg_walk){row, DG_BY_SCAN};
}

static size_t count_layer(dg_relation *relation, dg_term subject, dg_term object)
{
    if (!subject && !object)
        return relation->rows.count;
    if (relation->rows.count > DG_SCAN_LIMIT)
        return look_up(relation, subject ? DG_BY_SUBJECT : DG_BY_OBJECT,
                       (dg_row){subject, object, 0})
            ->length;
    size_t count = 0;
    for (dg_walk walk = {0, DG_BY_SCAN}; dg_walk_next(&walk, relation, subject, object);)
        count++;
    return count;
}

size_t dg_relation_count(dg_relation *relation, dg_term subject, dg_term object)
{
    size_t count = 0;
    for (; relation; relation = relation->below)
        count += count_layer(relation, subject, object);
    return count;
}

size_t dg_relation_spread(const dg_relation *relation, dg_route by)
{
    size_t spread = 0;
    for (; relation; relation = relation->below) {
        const dg_index *index = relation->indexes ? &relation->indexes[by] : NULL;
        /* With no index to ask, guess that a subject has one value and that objects repeat. */
        spread += index && index->keys  ? index->next.count / index->keys
                  : by == DG_BY_SUBJECT ? 1
                                        : DG_SCAN_LIMIT;
    }
    return spread;
}
