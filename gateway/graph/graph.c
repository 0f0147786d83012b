#include "graph/graph.h"

#include "graph/sieve.h"

enum {
    FIRST_SLOTS = 32
};

struct dg_graph {
    dg_arena *arena;
    dg_terms *terms;
    const dg_graph *below;
    uint32_t size;
    dg_relations relations;
    dg_relation **slots; /* the same, hashed by predicate; NULL while there are none */
    uint32_t mask;
    dg_sieve vocabulary, own_predicates;
};

static dg_relation **probe(const dg_graph *graph, dg_term predicate)
{
    for (uint32_t at = dg_scatter(predicate, graph->mask);; at++) {
        dg_relation **slot = &graph->slots[at & graph->mask];
        if (!*slot || (*slot)->predicate == predicate)
            return slot;
    }
}

static void make_slots(dg_graph *graph, uint32_t count)
{
    graph->slots = DG_NEW_ARRAY(graph->arena, dg_relation *, count);
    graph->mask = count - 1;
    DG_EACH (relation, graph->relations)
        *probe(graph, (*relation)->predicate) = *relation;
}

dg_graph *dg_graph_new(dg_arena *arena, dg_terms *terms, const dg_graph *below)
{
    dg_graph *graph = dg_alloc_raw(arena, sizeof *graph);
    *graph = (dg_graph){.arena = arena, .terms = terms, .below = below};
    if (below) {
        graph->size = below->size;
        graph->vocabulary = below->vocabulary;
    }
    return graph;
}

dg_terms *dg_graph_terms(const dg_graph *graph)
{
    return graph->terms;
}

uint32_t dg_graph_size(const dg_graph *graph)
{
    return graph->size;
}

const dg_graph *dg_graph_below(const dg_graph *graph)
{
    return graph->below;
}

const dg_relations *dg_graph_relations(const dg_graph *graph)
{
    return &graph->relations;
}

const dg_sieve *dg_graph_vocabulary(const dg_graph *graph)
{
    return &graph->vocabulary;
}

static inline dg_relation *topmost(const dg_graph *graph, dg_term predicate)
{
    dg_relation *relation = NULL;
    for (; graph && !relation; graph = graph->below)
        if (dg_sieve_may_have(&graph->own_predicates, predicate))
            relation = *probe(graph, predicate);
    return relation;
}

dg_relation *dg_graph_relation(const dg_graph *graph, dg_term predicate)
{
    return topmost(graph, predicate);
}

static inline const dg_row *first_row(dg_relation *relation, dg_term subject, dg_term object)
{
    const dg_row *row = NULL;
    for (; relation && !row; relation = relation->below) {
        dg_walk walk = dg_walk_start(relation, subject, object);
        row = dg_walk_next(&walk, relation, subject, object);
    }
    return row;
}

bool dg_graph_add(dg_graph *graph, dg_term subject, dg_term predicate, dg_term object)
{
    if (!graph->slots)
        make_slots(graph, FIRST_SLOTS);
    dg_relation **slot = probe(graph, predicate);
    dg_relation *relation = *slot ? *slot : dg_graph_relation(graph->below, predicate);
    if (first_row(relation, subject, object))
        return false;
    if (!*slot) {
        relation = *slot = dg_relation_new(graph->arena, predicate, relation);
        DG_PUSH(graph->arena, graph->relations, relation);
        dg_sieve_add(&graph->vocabulary, predicate);
        dg_sieve_add(&graph->own_predicates, predicate);
        if (graph->relations.count * 2 > graph->mask)
            make_slots(graph, (graph->mask + 1) * 4);
    }
    if (predicate == RDF_TYPE)
        dg_sieve_add(&graph->vocabulary, object);
    dg_relation_append(relation, (dg_row){subject, object, graph->size++});
    return true;
}

dg_graph *dg_graph_copy(dg_arena *arena, const dg_graph *original, dg_terms *terms)
{
    dg_graph *graph = dg_graph_new(arena, terms, original->below);
    DG_EACH (relation, original->relations)
        DG_PUSH(arena, graph->relations, dg_relation_copy(arena, *relation));
    graph->size = original->size;
    graph->vocabulary = original->vocabulary;
    graph->own_predicates = original->own_predicates;
    if (original->slots)
        make_slots(graph, original->mask + 1);
    return graph;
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

static void enter(dg_cursor *cursor, dg_relation *relation)
{
    cursor->relation = relation;
    if (relation)
        cursor->walk = dg_walk_start(relation, cursor->pattern.subject, cursor->pattern.object);
}

dg_cursor dg_graph_match(const dg_graph *graph, dg_term subject, dg_term predicate, dg_term object)
{
    dg_cursor cursor = {.pattern = {subject, predicate, object}, .layer = graph};
    enter(&cursor, predicate ? dg_graph_relation(graph, predicate) : next_relation(&cursor));
    return cursor;
}

bool dg_cursor_next(dg_cursor *cursor)
{
    for (; cursor->relation; enter(cursor, next_relation(cursor))) {
        const dg_row *row = dg_walk_next(&cursor->walk, cursor->relation, cursor->pattern.subject,
                                         cursor->pattern.object);
        if (row) {
            cursor->triple = (dg_triple){row->subject, cursor->relation->predicate, row->object};
            return true;
        }
    }
    return false;
}

static dg_triple first_of_any_predicate(const dg_graph *graph, dg_term subject, dg_term object)
{
    dg_cursor cursor = dg_graph_match(graph, subject, DG_NONE, object);
    return dg_cursor_next(&cursor) ? cursor.triple : (dg_triple){0};
}

bool dg_graph_has(const dg_graph *graph, dg_term subject, dg_term predicate, dg_term object)
{
    if (!predicate)
        return first_of_any_predicate(graph, subject, object).predicate != DG_NONE;
    return first_row(topmost(graph, predicate), subject, object) != NULL;
}

dg_term dg_graph_object(const dg_graph *graph, dg_term subject, dg_term predicate)
{
    if (!predicate)
        return first_of_any_predicate(graph, subject, DG_NONE).object;
    const dg_row *row = first_row(topmost(graph, predicate), subject, DG_NONE);
    return row ? row->object : DG_NONE;
}

dg_triples dg_graph_own(const dg_graph *graph, dg_arena *arena)
{
    dg_triples triples = {0};
    DG_EACH (relation, graph->relations)
        DG_EACH (each, (*relation)->rows)
            DG_PUSH(arena, triples, {each->subject, (*relation)->predicate, each->object});
    return triples;
}
