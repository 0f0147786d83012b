#include "plan/state.h"

const dg_state *dg_state_with(dg_arena *arena, const dg_state *state, const dg_triples *facts)
{
    DG_EACH (fact, *facts) {
        dg_state *later = DG_NEW(arena, dg_state);
        *later = (dg_state){*fact, state};
        state = later;
    }
    return state;
}

static const dg_state *newest_change(const dg_state *state, dg_term node, dg_term property)
{
    while (state && (state->fact.subject != node || state->fact.predicate != property))
        state = state->earlier;
    return state;
}

static bool is_gone(const dg_world *world, const dg_state *state, dg_term node)
{
    return newest_change(state, node, DG_GONE) ||
           dg_graph_has(world->observed, node, DG_GONE, DG_TRUE);
}

static void consult(const dg_world *world, dg_triple pattern)
{
    dg_term node = pattern.subject ? pattern.subject : pattern.object;
    if (!world->consult || dg_kind_of(dg_world_terms(world), node) != DG_RESOURCE)
        return;
    world->consult(world->context, pattern.subject ? world->domain->identity : pattern.predicate,
                   node);
}

/* A resource's id is part of its term. A node yet to be made stands for its own. */
static dg_triples find_identity(const dg_world *world, const dg_state *state, dg_triple pattern)
{
    dg_triples found = {0};
    dg_terms *terms = dg_world_terms(world);
    dg_value node = *dg_value_of(terms, pattern.subject);
    dg_triple fact = {pattern.subject, pattern.predicate,
                      node.kind == DG_RESOURCE ? dg_string(terms, node.text) : pattern.subject};
    if (dg_state_exists(world, state, pattern.subject) && dg_triple_fits(fact, pattern))
        DG_PUSH(world->arena, found, fact);
    return found;
}

dg_triples dg_state_find(const dg_world *world, const dg_state *state, dg_triple pattern)
{
    if (pattern.subject && pattern.predicate == world->domain->identity)
        return find_identity(world, state, pattern);
    consult(world, pattern);
    dg_triples found = {0};
    for (const dg_state *change = state; change; change = change->earlier) {
        dg_triple fact = change->fact;
        if (dg_triple_fits(fact, pattern) && fact.object != DG_NOTHING &&
            newest_change(state, fact.subject, fact.predicate) == change &&
            !is_gone(world, state, fact.subject))
            DG_PUSH(world->arena, found, fact);
    }
    DG_EACH_MATCH (match, world->observed, pattern.subject, pattern.predicate, pattern.object)
        if (!newest_change(state, match.triple.subject, match.triple.predicate) &&
            !is_gone(world, state, match.triple.subject))
            DG_PUSH(world->arena, found, match.triple);
    return found;
}

dg_term dg_state_value(const dg_world *world, const dg_state *state, dg_term node, dg_term property)
{
    dg_triples found = dg_state_find(world, state, (dg_triple){node, property, DG_NONE});
    return found.count ? found.items[0].object : DG_NOTHING;
}

bool dg_state_holds(const dg_world *world, const dg_state *state, dg_triple fact)
{
    if (fact.predicate == DG_GONE)
        return !dg_state_exists(world, state, fact.subject);
    if (fact.object == DG_NOTHING)
        return dg_state_value(world, state, fact.subject, fact.predicate) == DG_NOTHING;
    return dg_state_find(world, state, fact).count;
}

bool dg_state_exists(const dg_world *world, const dg_state *state, dg_term node)
{
    return dg_state_find(world, state, (dg_triple){node, RDF_TYPE, DG_NONE}).count;
}

bool dg_moves_have(const dg_moves *moves, dg_move move)
{
    DG_EACH (each, *moves)
        if (each->action == move.action && each->node == move.node)
            return true;
    return false;
}
