#include "broker/policy.h"

#include "base/findings.h"
#include "broker/vocabulary.h"

/* What a property's facts may follow from. */
enum {
    OFFERS = 1,
    SITUATION = 2,
    BOTH = OFFERS | SITUATION
};

typedef struct {
    dg_term property; /* or, for rdf:type, the class */
    unsigned sources;
} dependence;

typedef struct {
    dg_arena *arena;
    const dg_graph *ontology;
    dg_terms *terms;
    dg_term domain;
    dg_policy *policy;
    DG_VECTOR(dependence) concluded;
    unsigned anything; /* the sources of rules that conclude with a variable property */
} splitter;

static bool check_term(const splitter *self, dg_term term, dg_place place, dg_error *error)
{
    const char *name = term && dg_kind_of(self->terms, term) == DG_IRI
                           ? dg_after(dg_spelling(self->terms, term), DG_ALLOCATION)
                           : NULL;
    if (!name || dg_graph_has(self->ontology, term, DG_NONE, DG_NONE))
        return true;
    dg_guess guess = {.written = dg_text_of(name)};
    DG_EACH_MATCH (fact, self->ontology, DG_NONE, DG_NONE, DG_NONE) {
        const char *known = dg_after(dg_spelling(self->terms, fact.triple.subject), DG_ALLOCATION);
        if (known)
            dg_guess_consider(&guess, known);
    }
    dg_fail_at(error, place, "the allocation ontology has no term %s", name);
    return dg_suggest(error, &guess);
}

static bool check_clauses(const splitter *self, const dg_clauses *clauses, dg_error *error)
{
    DG_EACH (clause, *clauses) {
        DG_EACH (operand, clause->operands) {
            if (operand->constant == AL_ARGUMENT)
                self->policy->takes_arguments = true;
            if (!check_term(self, operand->constant, clause->place, error))
                return false;
        }
        if (!check_clauses(self, &clause->negated, error))
            return false;
    }
    return true;
}

/* DG_NONE if it may be any. */
static dg_term property_of(const dg_clause *pattern)
{
    dg_triple constants = dg_pattern_constants(pattern);
    return constants.predicate == RDF_TYPE ? constants.object : constants.predicate;
}

static unsigned sources_of_property(const splitter *self, dg_term property)
{
    if (!property)
        return BOTH;
    const char *iri = dg_spelling(self->terms, property);
    unsigned sources = self->anything;
    if (property == AL_OFFER || dg_graph_has(self->ontology, property, self->domain, AL_OFFER))
        sources |= OFFERS;
    else if (dg_after(iri, DG_ALLOCATION) || dg_after(iri, DG_HUB))
        sources |= SITUATION;
    DG_EACH (known, self->concluded)
        if (known->property == property)
            sources |= known->sources;
    return sources;
}

static unsigned sources_of(const splitter *self, const dg_clauses *body)
{
    unsigned sources = 0;
    DG_EACH (clause, *body)
        sources |= clause->kind == DG_PATTERN ? sources_of_property(self, property_of(clause))
                                              : sources_of(self, &clause->negated);
    return sources;
}

/* Says whether that was news. */
static bool pass_on(splitter *self, dg_term property, unsigned sources)
{
    unsigned *known = property ? NULL : &self->anything;
    DG_EACH (each, self->concluded)
        known = each->property == property ? &each->sources : known;
    if (!known) {
        DG_PUSH(self->arena, self->concluded, {property, sources});
        return true;
    }
    unsigned before = *known;
    *known |= sources;
    return *known != before;
}

static void trace_sources(splitter *self, const dg_rule_list *rules)
{
    for (bool grew = true; grew;) {
        grew = false;
        DG_EACH (rule, *rules)
            DG_EACH (conclusion, rule->head)
                grew =
                    pass_on(self, property_of(conclusion), sources_of(self, &rule->body)) || grew;
    }
}

/* A rule that depends on nothing states facts, which both the first stages may need. */
static bool compile(splitter *self, const dg_rule_list *rules, unsigned stage,
                    const dg_ruleset **compiled, dg_error *error)
{
    dg_rule_list *part = DG_NEW(self->arena, dg_rule_list);
    DG_EACH (rule, *rules) {
        unsigned sources = sources_of(self, &rule->body);
        if (sources == stage || (!sources && stage != BOTH))
            DG_PUSH(self->arena, *part, *rule);
    }
    if (stage == BOTH && !part->count)
        return true;
    *compiled = dg_ruleset_compile(self->arena, part, error);
    return *compiled;
}

dg_policy *dg_policy_read(dg_arena *arena, const dg_graph *ontology, const char *path,
                          dg_error *error)
{
    dg_terms *terms = dg_graph_terms(ontology);
    dg_policy *policy = DG_NEW(arena, dg_policy);
    splitter self = {.arena = arena,
                     .ontology = ontology,
                     .terms = terms,
                     .domain = dg_iri(terms, DG_RDFS "domain"),
                     .policy = policy};
    dg_rule_list rules = {0};
    policy->path = path;
    if (!dg_rules_read(arena, terms, path, &rules, NULL, error))
        return NULL;
    if (!rules.count) {
        dg_fail_at(error, (dg_place){path, 0}, "this policy has no rule");
        return NULL;
    }
    DG_EACH (rule, rules)
        if (!check_clauses(&self, &rule->body, error) || !check_clauses(&self, &rule->head, error))
            return NULL;
    trace_sources(&self, &rules);
    bool sound = compile(&self, &rules, OFFERS, &policy->of_offers, error) &&
                 compile(&self, &rules, SITUATION, &policy->of_situation, error) &&
                 compile(&self, &rules, BOTH, &policy->of_both, error);
    return sound ? policy : NULL;
}
