#include "rules/diagnosis.h"

#include "rules/join.h"

static bool keep_first(void *kept, const dg_term *bindings)
{
    memcpy(kept, bindings, DG_MAX_VARIABLES * sizeof *bindings);
    return false;
}

static bool find_match(dg_arena *arena, const dg_rule *rule, dg_graph *graph, dg_term *found)
{
    dg_compiled_rule compiled;
    dg_rule_order order;
    dg_error error;
    dg_term bindings[DG_MAX_VARIABLES] = {0};
    return dg_rule_compile(arena, rule, &compiled, &error) &&
           dg_order_body(&order, graph, &compiled.body, (dg_window){.until = UINT32_MAX}) &&
           !dg_join_run(&(dg_join){graph, bindings, keep_first, found}, order.first);
}

dg_miss dg_rule_diagnose(dg_arena *arena, const dg_rule *rule, dg_graph *graph)
{
    dg_term *bindings = DG_NEW_ARRAY(arena, dg_term, DG_MAX_VARIABLES);
    dg_rule part = {rule->name, rule->place, .variables = rule->variables};
    for (int pass = 0; pass < 2; pass++)
        DG_EACH (clause, rule->body) {
            if ((clause->kind != DG_PATTERN) != pass || clause->kind == DG_AGGREGATE)
                continue;
            DG_PUSH(arena, part.body, *clause);
            if (!find_match(arena, &part, graph, bindings))
                return (dg_miss){clause, part.body.count - 1, bindings};
        }
    return (dg_miss){.progress = part.body.count, .bindings = bindings};
}
