/* A policy: a file of rules over the allocation ontology, split by what each rule depends on. */
#ifndef DG_BROKER_POLICY_H
#define DG_BROKER_POLICY_H

#include "rules/rules.h"

typedef struct {
    const char *path;
    size_t index; /* among its market's */
    bool takes_arguments;
    const dg_ruleset *of_offers;    /* depend on offers alone, and run once for each catalog */
    const dg_ruleset *of_situation; /* depend on no offer, and run once for each decision */
    const dg_ruleset *of_both; /* run for each decision on each catalog; NULL if there are none */
} dg_policy;

/* The rules' terms go into the ontology's table. Refuses a term that the ontology lacks. */
dg_policy *dg_policy_read(dg_arena *arena, const dg_graph *ontology, const char *path,
                          dg_error *error);

#endif
