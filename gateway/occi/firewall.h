/* A security group's inbound rules: the JSON array of occi.securitygroup.rules, and the nodes of
 * the hub that stand for them. */
#ifndef DG_OCCI_FIREWALL_H
#define DG_OCCI_FIREWALL_H

#include "base/error.h"
#include "graph/graph.h"

enum {
    DG_MAX_FIREWALL_RULES = 50
};

typedef struct {
    const char *protocol, *range;
    long first_port, last_port; /* 0 for a protocol without ports */
} dg_firewall_rule;

typedef DG_VECTOR(dg_firewall_rule) dg_firewall_rules;

/* Fills in what a rule leaves out, and drops repeats. */
bool dg_firewall_parse(dg_arena *arena, const char *json, dg_firewall_rules *rules,
                       dg_error *error);

dg_firewall_rule dg_firewall_rule_at(const dg_graph *graph, dg_term node);
bool dg_firewall_has(const dg_firewall_rules *rules, dg_firewall_rule rule);

/* What the rule says, as facts about `node`. */
dg_triples dg_firewall_facts(dg_arena *arena, dg_terms *terms, dg_firewall_rule rule, dg_term node);

const char *dg_firewall_render(dg_arena *arena, const dg_graph *graph, dg_term group);

#endif
