/* Looks through a loaded mapping for what is well formed but cannot work: rules that never fire,
 * actions that are never possible or never end, and states that mean nothing to the hub. Each
 * finding goes to dg_tolerate. */
#ifndef DG_AUTHOR_REVIEW_H
#define DG_AUTHOR_REVIEW_H

#include "author/supply.h"
#include "base/findings.h"

typedef struct {
    dg_arena *arena;
    const dg_mapping *mapping;
    dg_terms *terms;
    dg_supplies supplies;
} dg_review;

/* `findings` are those of loading it; what the faulty parts might have given is not missed. */
dg_review dg_review_begin(dg_arena *arena, const dg_mapping *mapping, const dg_findings *findings);

void dg_review_rules(const dg_review *review);
void dg_review_actions(const dg_review *review);
void dg_review_states(const dg_review *review);

/* A term as it is written in a rule. */
const char *dg_review_name(const dg_review *review, dg_term term);

/* The values that the mapping's description, rules and actions know of a class's property. */
dg_term_list dg_known_values(const dg_review *review, dg_term class, dg_term property);

/* What the rules going up make of a resource of which only this is known. */
const dg_graph *dg_meaning_of(const dg_review *review, dg_triple fact);

#endif
