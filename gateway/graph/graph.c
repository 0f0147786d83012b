#include "graph/graph.h"

/* Up to this many rows, a scan beats a hash table. */
enum {
    SCAN_LIMIT = 8,
    FIRST_SLOTS = 32
};

static const uint32_t END = UINT32_MAX;

typedef enum {
    BY_SUBJECT,
    BY_OBJECT,
    BY_BOTH,
    BY_SCAN
} route;

typedef struct {
    dg_term subject, object;
    uint32_t next[2]; /* the next row with this subject; with this object */
} row;

typedef struct {
    uint64_t key;
    uint32_t first, last;
} chain;

typedef struct {
    chain *chains;
    uint32_t mask, used;
    uint32_t rows; /* how many of the relation's rows it covers */
} hash_index;

struct dg_relation {
    dg_arena *arena;
    dg_term predicate;
    dg_relation *below;
    DG_VECTOR(row) rows;
    hash_index indexes[BY_SCAN];
};

struct dg_graph {
    dg_arena *arena;
    dg_terms *terms;
    const dg_graph *below;
    DG_VECTOR(dg_relation *) relations;
    hash_index by_predicate;
};

static chain *probe(const hash_index *index, uint64_t key)
{
    for (uint32_t at = (uint32_t)((key * 0x9E3779B97F4A7C15U) >> 32);; at++) {
        chain *each = &index->chains[at & index->mask];
        if (each->key == key || !each->key)
            return each;
    }
}

/* The key's chain; a new one has `first` set to `position`. */
static chain *claim(dg_arena *arena, hash_index *index, uint64_t key, uint32_t position)
{
    if (index->used * 2 >= index->mask) {
        hash_index old = *index;
        index->mask = old.chains ? old.mask * 4 + 3 : FIRST_SLOTS - 1;
        index->chains = DG_NEW_ARRAY(arena, chain, index->mask + 1);
        for (uint32_t i = 0; old.chains && i <= old.mask; i++)
            if (old.chains[i].key)
                *probe(index, old.chains[i].key) = old.chains[i];
    }
    chain *found = probe(index, key);
    if (!found->key) {
        *found = (chain){key, position, position};
        index->used++;
    }
    return found;
}

static uint64_t key_of(route by, dg_term subject, dg_term object)
{
    return by == BY_SUBJECT ? subject : by == BY_OBJECT ? object : (uint64_t)subject << 32 | object;
}

static const hash_index *updated_index(dg_relation *relation, route by)
{
    hash_index *index = &relation->indexes[by];
    for (; index->rows < relation->rows.count; index->rows++) {
        const row *added = &relation->rows.items[index->rows];
        chain *found =
            claim(relation->arena, index, key_of(by, added->subject, added->object), index->rows);
        if (found->last != index->rows)
            relation->rows.items[found->last].next[by] = index->rows;
        found->last = index->rows;
    }
    return index;
}

static dg_relation *own_relation(const dg_graph *graph, dg_term predicate)
{
    const chain *found = graph->relations.count ? probe(&graph->by_predicate, predicate) : NULL;
    return found && found->key ? graph->relations.items[found->first] : NULL;
}

static dg_relation *top_relation(const dg_graph *graph, dg_term predicate)
{
    dg_relation *relation = NULL;
    for (; graph && !relation; graph = graph->below)
        relation = own_relation(graph, predicate);
    return relation;
}

/* Points the cursor at the first row of `relation` that may match. */
static void enter(dg_cursor *cursor, dg_relation *relation)
{
    dg_term subject = cursor->pattern.subject;
    dg_term object = cursor->pattern.object;
    cursor->relation = relation;
    cursor->row = 0;
    cursor->route = BY_SCAN;
    if (!relation || relation->rows.count <= SCAN_LIMIT || (!subject && !object))
        return;
    route by = subject ? BY_SUBJECT : BY_OBJECT;
    const chain *found = probe(updated_index(relation, by), key_of(by, subject, object));
    if (subject && object && found->first != found->last) {
        by = BY_BOTH;
        found = probe(updated_index(relation, by), key_of(by, subject, object));
    }
    cursor->route = (uint8_t)by;
    cursor->row = found->key ? found->first : END;
}

static bool next_row(dg_cursor *cursor)
{
    const dg_relation *relation = cursor->relation;
    while (cursor->row < relation->rows.count) {
        const row *each = &relation->rows.items[cursor->row];
        cursor->row = cursor->route == BY_SCAN   ? cursor->row + 1
                      : cursor->route == BY_BOTH ? END
                                                 : each->next[cursor->route];
        cursor->triple = (dg_triple){each->subject, relation->predicate, each->object};
        if (dg_triple_fits(cursor->triple, cursor->pattern))
            return true;
    }
    return false;
}

static dg_relation *next_relation(dg_cursor *cursor)
{
    if (cursor->pattern.predicate)
        return cursor->relation->below;
    for (; cursor->layer; cursor->layer = cursor->layer->below, cursor->next_relation = 0)
        if (cursor->next_relation < cursor->layer->relations.count)
            return cursor->layer->relations.items[cursor->next_relation++];
    return NULL;
}

dg_cursor dg_graph_match(const dg_graph *graph, dg_term subject, dg_term predicate, dg_term object)
{
    dg_cursor cursor = {.pattern = {subject, predicate, object}, .layer = graph};
    enter(&cursor, predicate ? top_relation(graph, predicate) : next_relation(&cursor));
    return cursor;
}

bool dg_cursor_next(dg_cursor *cursor)
{
    for (; cursor->relation; enter(cursor, next_relation(cursor)))
        if (next_row(cursor))
            return true;
    return false;
}

dg_graph *dg_graph_new(dg_arena *arena, dg_terms *terms, const dg_graph *below)
{
    dg_graph *graph = DG_NEW(arena, dg_graph);
    *graph = (dg_graph){.arena = arena, .terms = terms, .below = below};
    return graph;
}

dg_terms *dg_graph_terms(const dg_graph *graph)
{
    return graph->terms;
}

void dg_graph_freeze(dg_graph *graph)
{
    DG_EACH (relation, graph->relations)
        for (route by = BY_SUBJECT; by < BY_SCAN && (*relation)->rows.count > SCAN_LIMIT; by++)
            updated_index(*relation, by);
}

static dg_relation *add_relation(dg_graph *graph, dg_term predicate)
{
    dg_relation *relation = DG_NEW(graph->arena, dg_relation);
    relation->arena = graph->arena;
    relation->predicate = predicate;
    relation->below = top_relation(graph->below, predicate);
    claim(graph->arena, &graph->by_predicate, predicate, (uint32_t)graph->relations.count);
    DG_PUSH(graph->arena, graph->relations, relation);
    return relation;
}

bool dg_graph_add(dg_graph *graph, dg_term subject, dg_term predicate, dg_term object)
{
    if (dg_graph_has(graph, subject, predicate, object))
        return false;
    dg_relation *relation = own_relation(graph, predicate);
    if (!relation)
        relation = add_relation(graph, predicate);
    DG_PUSH(graph->arena, relation->rows, {subject, object, {END, END}});
    return true;
}

bool dg_graph_has(const dg_graph *graph, dg_term subject, dg_term predicate, dg_term object)
{
    dg_cursor cursor = dg_graph_match(graph, subject, predicate, object);
    return dg_cursor_next(&cursor);
}

dg_term dg_graph_object(const dg_graph *graph, dg_term subject, dg_term predicate)
{
    dg_cursor cursor = dg_graph_match(graph, subject, predicate, DG_NONE);
    return dg_cursor_next(&cursor) ? cursor.triple.object : DG_NONE;
}

dg_term dg_graph_subject(const dg_graph *graph, dg_term predicate, dg_term object)
{
    dg_cursor cursor = dg_graph_match(graph, DG_NONE, predicate, object);
    return dg_cursor_next(&cursor) ? cursor.triple.subject : DG_NONE;
}

dg_triples dg_graph_own(const dg_graph *graph, dg_arena *arena)
{
    dg_triples triples = {0};
    DG_EACH (relation, graph->relations)
        DG_EACH (each, (*relation)->rows)
            DG_PUSH(arena, triples, {each->subject, (*relation)->predicate, each->object});
    return triples;
}
