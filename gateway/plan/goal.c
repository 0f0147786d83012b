#include "plan/goal.h"

dg_term dg_triples_object(const dg_triples *triples, dg_term subject, dg_term predicate)
{
    DG_EACH (triple, *triples)
        if (triple->subject == subject && triple->predicate == predicate)
            return triple->object;
    return DG_NONE;
}

bool dg_triples_have(const dg_triples *triples, dg_triple pattern)
{
    DG_EACH (triple, *triples)
        if (dg_triple_fits(*triple, pattern))
            return true;
    return false;
}

void dg_triples_rename(dg_triples *triples, dg_term from, dg_term to)
{
    DG_EACH (triple, *triples) {
        if (triple->subject == from)
            triple->subject = to;
        if (triple->object == from)
            triple->object = to;
    }
}

dg_term dg_class_of(const dg_goal *goal, const dg_terms *terms, dg_term node)
{
    const dg_value *value = dg_value_of(terms, node);
    return value->kind == DG_RESOURCE ? value->qualifier
                                      : dg_triples_object(&goal->wanted, node, RDF_TYPE);
}
