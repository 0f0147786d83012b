#include "rules/slice.h"

#include "rules/ruleset.h"

void dg_clauses_consult(dg_arena *arena, const dg_clauses *clauses, dg_triples *patterns)
{
    DG_EACH (clause, *clauses) {
        if (clause->kind == DG_PATTERN)
            DG_PUSH(arena, *patterns, dg_pattern_constants(clause));
        dg_clauses_consult(arena, &clause->negated, patterns);
    }
}

static bool may_be_same(dg_term one, dg_term other)
{
    return !one || !other || one == other;
}

static bool feeds(const dg_stratum *stratum, const dg_triples *patterns)
{
    for (size_t i = 0; i < stratum->count; i++)
        DG_EACH (conclusion, stratum->rules[i].source->head) {
            dg_triple given = dg_pattern_constants(conclusion);
            DG_EACH (pattern, *patterns)
                if (may_be_same(pattern->predicate, given.predicate) &&
                    may_be_same(pattern->object, given.object))
                    return true;
        }
    return false;
}

/* A stratum needs nothing from a later one, so one pass from the last is enough. */
const dg_ruleset *dg_ruleset_slice(dg_arena *arena, const dg_ruleset *rules, dg_arena *scratch,
                                   dg_triples *patterns)
{
    size_t all = rules->strata.count, first = all;
    dg_stratum *kept = DG_NEW_ARRAY(scratch, dg_stratum, all + 1);
    for (size_t i = all; i-- > 0;) {
        const dg_stratum *stratum = &rules->strata.items[i];
        if (!feeds(stratum, patterns))
            continue;
        kept[--first] = *stratum;
        for (size_t j = 0; j < stratum->count; j++)
            dg_clauses_consult(scratch, &stratum->rules[j].source->body, patterns);
    }
    dg_ruleset *slice = DG_NEW(arena, dg_ruleset);
    slice->strata.count = slice->strata.capacity = all - first;
    slice->strata.items = dg_duplicate(arena, kept + first, (all - first) * sizeof *kept);
    return slice;
}
