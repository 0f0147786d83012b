#include "provider/downward.h"

static bool add(dg_graph *set, dg_triple fact)
{
    return dg_graph_add(set, fact.subject, fact.predicate, fact.object);
}

static bool has(const dg_graph *set, dg_triple fact)
{
    return dg_graph_has(set, fact.subject, fact.predicate, fact.object);
}

static dg_triple marker_of(dg_triple asked)
{
    return (dg_triple){asked.subject, DG_CHANGED, asked.predicate};
}

static bool rests_on(const dg_firing *firing, const dg_graph *set)
{
    DG_EACH (premise, firing->premises)
        if (has(set, *premise))
            return true;
    return false;
}

static void add_consequences(dg_graph *set, const dg_firings *firings)
{
    for (bool grew = true; grew;) {
        grew = false;
        DG_EACH (firing, *firings)
            grew = (rests_on(firing, set) && add(set, firing->conclusion)) || grew;
    }
}

static void add_grounds(dg_graph *set, const dg_firings *firings)
{
    for (bool grew = true; grew;) {
        grew = false;
        DG_EACH (firing, *firings)
            for (size_t i = 0; i < firing->premises.count && has(set, firing->conclusion); i++)
                grew = add(set, firing->premises.items[i]) || grew;
    }
}

static dg_term class_of(const dg_graph *affected, dg_term node)
{
    const dg_terms *terms = dg_graph_terms(affected);
    if (dg_kind_of(terms, node) == DG_RESOURCE)
        return dg_value_of(terms, node)->qualifier;
    DG_EACH_MATCH (type, affected, node, RDF_TYPE, DG_NONE)
        if (!dg_is_hub_fact(terms, type.triple))
            return type.triple.object;
    return DG_NONE;
}

/* Whatever no action can set is only a stepping stone of the rules. */
static bool is_wanted(const dg_domain *domain, const dg_graph *affected, dg_triple fact)
{
    dg_term class = class_of(affected, fact.subject);
    if (fact.predicate == RDF_TYPE)
        return fact.object == class;
    return class && (dg_terms_have(&domain->manners, fact.predicate) ||
                     dg_domain_writes(domain, class, fact.predicate));
}

bool dg_map_down(const dg_mapping *mapping, dg_graph *graph, const dg_triples *asked,
                 dg_arena *arena, dg_lowering *lowering, dg_error *error)
{
    dg_terms *terms = dg_graph_terms(graph);
    dg_graph *affected = dg_graph_new(arena, terms, NULL);
    DG_EACH (fact, *asked) {
        add(graph, *fact);
        add(graph, marker_of(*fact));
        add(affected, *fact);
        add(affected, marker_of(*fact));
    }
    dg_firings firings = {0};
    if (!dg_infer(mapping->down, graph, arena, &firings, error))
        return false;
    add_consequences(affected, &firings);

    *lowering = (dg_lowering){.graph = graph};
    dg_graph *useful = dg_graph_new(arena, terms, NULL);
    DG_EACH (firing, firings) {
        dg_triple fact = firing->conclusion;
        if (!rests_on(firing, affected))
            continue;
        DG_PUSH(arena, lowering->firings, *firing);
        if (fact.predicate == DG_REFUSAL && !lowering->refusal)
            lowering->refusal = dg_spelling(terms, fact.object);
        else if (fact.predicate == DG_CONSULTS)
            DG_PUSH(arena, lowering->consulted, fact);
        else if (fact.predicate == DG_HONOURS)
            add(useful, fact);
        else if (is_wanted(mapping->domain, affected, fact) && add(useful, fact))
            DG_PUSH(arena, lowering->wanted, fact);
    }
    add_grounds(useful, &lowering->firings);
    DG_EACH (fact, *asked)
        if (!has(useful, *fact) && !has(useful, marker_of(*fact)))
            DG_PUSH(arena, lowering->ignored, *fact);
    return true;
}
