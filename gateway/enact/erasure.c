#include "enact/erasure.h"

#include "provider/downward.h"

/* An effect that sets any value is taken not to set none. */
static bool brings_about(const dg_action_part *part, dg_triple fact)
{
    DG_EACH (effect, part->effects) {
        const dg_operand *operands = effect->operands.items;
        if (operands[1].constant == fact.predicate &&
            (operands[2].constant ? operands[2].constant == fact.object
                                  : fact.object != DG_NOTHING))
            return true;
    }
    return false;
}

static bool can_change(const dg_domain *domain, dg_term class, dg_triple fact)
{
    DG_EACH (action, domain->actions) {
        if (action->kind != DG_CHANGES || !dg_terms_have(&action->classes, class))
            continue;
        if (brings_about(&action->main, fact))
            return true;
        DG_EACH (option, action->options)
            if (brings_about(option, fact))
                return true;
    }
    return false;
}

bool dg_can_erase(const dg_view *view, dg_entity entity, dg_term property)
{
    const dg_mapping *mapping = view->site->account->mapping;
    dg_terms *terms = dg_graph_terms(view->graph);
    dg_graph *known = dg_graph_new(view->arena, terms, NULL);
    dg_graph_add(known, entity.node, RDF_TYPE, entity.kind->node);
    dg_triples asked = {0};
    DG_PUSH(view->arena, asked, {entity.node, property, DG_NOTHING});
    dg_lowering lowering;
    dg_error error;
    if (!dg_map_down(mapping, known, &asked, view->arena, &lowering, &error) || lowering.refusal)
        return false;
    DG_EACH (fact, lowering.wanted)
        if (!can_change(mapping->domain, dg_value_of(terms, entity.node)->qualifier, *fact))
            return false;
    return true;
}
