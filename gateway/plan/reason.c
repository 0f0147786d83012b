#include "plan/reason.h"

#include "graph/notation.h"
#include "rules/spelling.h"

void dg_write_node(dg_buffer *out, const dg_world *world, dg_term term)
{
    const dg_terms *terms = dg_world_terms(world);
    dg_term class = dg_class_of(world->goal, terms, term);
    const char *hash = strrchr(dg_spelling(terms, class), '#');
    if (!term)
        dg_append(out, "?");
    else if (hash && dg_kind_of(terms, term) != DG_RESOURCE)
        dg_appendf(out, "new-%s", hash + 1);
    else if (hash && !dg_spelling(terms, term)[strspn(dg_spelling(terms, term), "0123456789")])
        dg_appendf(out, "%s#%s", hash + 1, dg_spelling(terms, term));
    else
        dg_write_term(out, terms, world->domain->prefixes, term);
}

void dg_write_fact(dg_buffer *out, const dg_world *world, dg_triple fact)
{
    dg_append(out, "(");
    dg_write_node(out, world, fact.subject);
    dg_append(out, " ");
    dg_write_node(out, world, fact.predicate);
    dg_append(out, " ");
    if (dg_terms_have(&world->domain->secrets, fact.predicate))
        dg_append(out, "[hidden]");
    else
        dg_write_node(out, world, fact.object);
    dg_append(out, ")");
}

static void write_facts(dg_buffer *out, const dg_world *world, const char *lead,
                        const dg_triples *facts)
{
    DG_EACH (fact, *facts) {
        dg_append(out, fact == facts->items ? lead : ", ");
        dg_write_fact(out, world, *fact);
    }
}

static void write_term(dg_buffer *out, const void *world, dg_term term)
{
    dg_write_node(out, world, term);
}

void dg_write_condition(dg_buffer *out, const dg_world *world, const dg_clause *clause,
                        const dg_strings *variables, const dg_term *bindings)
{
    dg_write_clause(out, clause, &(dg_clause_style){variables, bindings, write_term, world});
}

void dg_write_obstacle(dg_buffer *out, const dg_world *world, const dg_obstacle *obstacle)
{
    const dg_mismatch *mismatch = &obstacle->mismatch;
    const dg_action *action = obstacle->move.action;
    if (action->hint && !obstacle->loss)
        dg_appendf(out, "%s: ", action->hint);
    dg_append(out, action->name);
    if (obstacle->loss) {
        dg_append(out, " would lose ");
        dg_write_node(out, world, obstacle->loss);
        dg_append(out, ", which the request does not name");
    } else if (mismatch->clause->kind == DG_PATTERN) {
        write_facts(out, world, " needs ", &mismatch->blamed);
    } else if (mismatch->clause->kind == DG_NEGATION) {
        write_facts(out, world, " is ruled out by ", &mismatch->blamed);
    } else {
        dg_append(out, " needs ");
        dg_write_condition(out, world, mismatch->clause, &action->variables, mismatch->bindings.of);
        write_facts(out, world, ", given ", &mismatch->blamed);
    }
}

/* Tells of the first of the action's wants that the goal lacks; false if there is none. */
static bool write_lack(dg_buffer *out, const dg_world *world, const dg_state *state, dg_move move)
{
    const dg_action_part *main = &move.action->main;
    const dg_bindings start = {{[DG_SUBJECT_VARIABLE] = move.node}};
    dg_bindings known = start;
    for (size_t count = 1; count <= main->wants; count++) {
        const dg_clause *want = &main->conditions.items[count - 1];
        dg_matches matches = dg_match_clauses(
            world, state, &(dg_clauses){main->conditions.items, count, 0}, count, &start, 1, NULL);
        if (matches.count) {
            known = matches.items[0].bindings;
            continue;
        }
        if (want->kind != DG_PATTERN)
            return false;
        dg_appendf(out, ": %s wants ", move.action->name);
        dg_write_fact(out, world, dg_instance_of(want, &known));
        dg_append(out, ", which no rule concluded");
        return true;
    }
    return false;
}

/* Of the first action that would do, if the goal had more. */
static void write_near_miss(dg_buffer *out, const dg_world *world, const dg_state *state,
                            dg_triple fact)
{
    dg_term class = dg_class_of(world->goal, dg_world_terms(world), fact.subject);
    bool exists = dg_state_exists(world, state, fact.subject);
    DG_EACH (action, world->domain->actions) {
        bool would_do = action->kind == DG_CREATES
                            ? !exists
                            : exists && dg_terms_have(&action->writes, fact.predicate);
        if (would_do && dg_terms_have(&action->classes, class) &&
            write_lack(out, world, state, (dg_move){action, fact.subject}))
            return;
    }
}

void dg_write_unreachable(dg_buffer *out, const dg_world *world, const dg_state *state,
                          dg_triple fact)
{
    bool is_resource = dg_kind_of(dg_world_terms(world), fact.subject) == DG_RESOURCE;
    if (is_resource && !dg_state_exists(world, state, fact.subject)) {
        dg_write_node(out, world, fact.subject);
        dg_append(out, " no longer exists");
        return;
    }
    if (fact.predicate == DG_GONE || fact.predicate == RDF_TYPE) {
        dg_appendf(out, "no action %s ", fact.predicate == DG_GONE ? "removes" : "can make");
        dg_write_node(out, world, fact.subject);
    } else {
        dg_append(out, "no action brings about ");
        dg_write_fact(out, world, fact);
    }
    write_near_miss(out, world, state, fact);
}
