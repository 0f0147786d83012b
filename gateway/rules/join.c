#include "rules/join.h"

static inline bool proceed(const dg_join *join, const dg_join_step *step)
{
    if (step->next)
        return dg_join_run(join, step->next);
    return join->on_match && join->on_match(join->context, join->bindings);
}

static inline void bind(dg_term *bindings, dg_operand operand, dg_term value)
{
    if (!operand.constant)
        bindings[operand.variable] = value;
}

/* `subject` and `object` are what the pattern's operands were before it bound any. */
static inline bool match_rows(const dg_join *join, const dg_join_step *step, dg_relation *relation,
                              dg_term subject, dg_term object)
{
    const dg_condition *pattern = step->condition;
    bool reflexive = !subject && !object && pattern->subject.variable == pattern->object.variable;
    dg_walk walk = step->since ? dg_walk_since(relation, step->since)
                               : dg_walk_start(relation, subject, object);
    for (;;) {
        const dg_row *row = dg_walk_next(&walk, relation, subject, object);
        if (!row || row->serial >= step->until)
            return true;
        if (reflexive && row->subject != row->object)
            continue;
        bind(join->bindings, pattern->subject, row->subject);
        bind(join->bindings, pattern->object, row->object);
        if (!proceed(join, step))
            return false;
    }
}

static void unbind(dg_term *bindings, dg_variable_set variables)
{
    for (; variables; variables &= variables - 1)
        bindings[dg_first_variable(variables)] = DG_NONE;
}

static bool match_any_predicate(const dg_join *join, const dg_join_step *step)
{
    const dg_condition *pattern = step->condition;
    for (const dg_graph *layer = join->graph; layer; layer = dg_graph_below(layer)) {
        const dg_relations *relations = dg_graph_relations(layer);
        for (size_t i = 0; i < relations->count; i++) {
            unbind(join->bindings, step->fresh);
            bind(join->bindings, pattern->predicate, relations->items[i]->predicate);
            if (!match_rows(join, step, relations->items[i],
                            dg_operand_value(pattern->subject, join->bindings),
                            dg_operand_value(pattern->object, join->bindings)))
                return false;
        }
    }
    return true;
}

static bool match(const dg_join *join, const dg_join_step *step)
{
    const dg_condition *pattern = step->condition;
    dg_relation *relation = step->relation;
    if (!relation) {
        dg_term predicate = dg_operand_value(pattern->predicate, join->bindings);
        if (!predicate)
            return match_any_predicate(join, step);
        relation = dg_graph_relation(join->graph, predicate);
    }
    dg_term subject = dg_operand_value(pattern->subject, join->bindings);
    dg_term object = dg_operand_value(pattern->object, join->bindings);
    for (; relation; relation = relation->below)
        if (!match_rows(join, step, relation, subject, object))
            return false;
    return true;
}

/* Whether oneOf lists the value before this position. */
static bool offers(const dg_clause *choice, size_t end, dg_term value, const dg_term *bindings)
{
    for (size_t i = 1; i < end; i++)
        if (dg_operand_value(choice->operands.items[i], bindings) == value)
            return true;
    return false;
}

static bool choose(const dg_join *join, const dg_join_step *step)
{
    const dg_clause *choice = step->condition->clause;
    const dg_operand *operands = choice->operands.items;
    dg_term present = dg_operand_value(operands[0], join->bindings);
    if (present)
        return !offers(choice, choice->operands.count, present, join->bindings) ||
               proceed(join, step);
    for (size_t i = 1; i < choice->operands.count; i++) {
        dg_term value = dg_operand_value(operands[i], join->bindings);
        bind(join->bindings, operands[0], value);
        if (!offers(choice, i, value, join->bindings) && !proceed(join, step))
            return false;
    }
    return true;
}

static bool holds(const dg_join *join, const dg_join_step *step)
{
    if (step->condition->kind == DG_NEGATION)
        return dg_join_run(&(dg_join){.graph = join->graph, .bindings = join->bindings},
                           step->negated);
    return dg_builtin_call(step->condition->clause, dg_graph_terms(join->graph), join->bindings);
}

bool dg_join_run(const dg_join *join, const dg_join_step *step)
{
    if (!step)
        return proceed(join, &(dg_join_step){0});
    dg_clause_kind kind = step->condition->kind;
    bool going = kind == DG_PATTERN  ? match(join, step)
                 : kind == DG_CHOICE ? choose(join, step)
                                     : !holds(join, step) || proceed(join, step);
    unbind(join->bindings, step->fresh);
    return going;
}
