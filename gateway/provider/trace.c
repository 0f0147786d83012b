#include "provider/trace.h"

#include "plan/reason.h"

static void write_fact(const dg_account *account, const dg_graph *graph, dg_triple fact)
{
    const dg_goal no_goal = {0};
    dg_world world = {.domain = account->mapping->domain, .goal = &no_goal, .observed = graph};
    dg_write_fact(account->trace, &world, fact);
}

void dg_trace_call(const dg_account *account, const char *operation, const dg_pairs *inputs)
{
    if (!account->trace)
        return;
    dg_appendf(account->trace, "Call to %s: %s", account->name, operation);
    DG_EACH (input, *inputs)
        dg_appendf(account->trace, " %s=%s", input->name, input->value);
    dg_append(account->trace, "\n");
}

void dg_trace_facts(const dg_account *account, const char *heading, const dg_graph *graph,
                    const dg_triples *facts)
{
    if (!account->trace || !facts->count)
        return;
    dg_appendf(account->trace, "%s:\n", heading);
    DG_EACH (fact, *facts) {
        dg_append(account->trace, "  ");
        write_fact(account, graph, *fact);
        dg_append(account->trace, "\n");
    }
}

void dg_trace_firings(const dg_account *account, const char *heading, const dg_graph *graph,
                      const dg_firings *firings)
{
    if (!account->trace || !firings->count)
        return;
    dg_appendf(account->trace, "%s:\n", heading);
    DG_EACH (firing, *firings) {
        const dg_rule *rule = firing->rule;
        dg_appendf(account->trace, "  [%s] %s:%d ", rule->name, basename(rule->place.file),
                   rule->place.line);
        write_fact(account, graph, firing->conclusion);
        DG_EACH (premise, firing->premises) {
            dg_append(account->trace, premise == firing->premises.items ? " from " : ", ");
            write_fact(account, graph, *premise);
        }
        dg_append(account->trace, "\n");
    }
}
