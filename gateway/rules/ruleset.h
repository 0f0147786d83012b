/* A rule set: compiled rules in strata, each of which needs nothing from a later one. */
#ifndef DG_RULES_RULESET_H
#define DG_RULES_RULESET_H

#include "rules/compile.h"

/* One rule, or several that all feed each other. */
typedef struct {
    const dg_compiled_rule *rules;
    size_t count;
    bool recursive;
    uint16_t needs[7]; /* for a sieve: predicates and classes without which it has no match, or 0 */
} dg_stratum;

struct dg_ruleset {
    DG_VECTOR(dg_stratum) strata;
};

#endif
