#include "rules/compile.h"

#include "rules/builtins.h"
#include "rules/flow.h"

static dg_variable_set variables_in(const dg_clause *clause)
{
    dg_variable_set set = 0;
    DG_EACH (operand, clause->operands)
        set |= dg_variable_of(*operand);
    DG_EACH (inner, clause->negated)
        set |= variables_in(inner);
    return set;
}

static dg_variable_set operands_of(const dg_clause *clause, bool results)
{
    dg_variable_set set = 0;
    for (size_t i = 0; i < clause->operands.count; i++)
        if (dg_is_result(clause, i) == results)
            set |= dg_variable_of(clause->operands.items[i]);
    return set;
}

/* The order that gives a body its meaning. As in Jena, all patterns match before anything else. */
static dg_clauses patterns_first(dg_arena *arena, const dg_clauses *written)
{
    dg_clauses ordered = {DG_NEW_ARRAY(arena, dg_clause, written->count), 0, written->count};
    DG_EACH (clause, *written)
        if (clause->kind == DG_PATTERN)
            DG_PUSH(arena, ordered, *clause);
    DG_EACH (clause, *written)
        if (clause->kind != DG_PATTERN) {
            dg_clause copy = *clause;
            copy.negated = patterns_first(arena, &clause->negated);
            DG_PUSH(arena, ordered, copy);
        }
    return ordered;
}

/* A function may run before its result is known from elsewhere, which lets a pattern look that up.
 * Any other clause waits for all that it would find bound in the order of meaning. */
static dg_variable_set needs_of(const dg_clause *clause, dg_variable_set bound)
{
    if (clause->kind == DG_PATTERN)
        return 0;
    bool function = clause->kind == DG_BUILTIN && clause->builtin->flow != DG_GIVES_EITHER;
    return bound & (function ? operands_of(clause, false) : variables_in(clause));
}

static bool compile_conjunction(const dg_scope *scope, const dg_clauses *clauses,
                                dg_variable_set bound, dg_conjunction *conjunction, dg_error *error)
{
    dg_condition *conditions = DG_NEW_ARRAY(scope->arena, dg_condition, clauses->count);
    *conjunction = (dg_conjunction){conditions, clauses->count, 0};
    dg_variable_set left_open = 0; /* what a negation, or the like, takes to be unbound */
    for (size_t i = 0; i < clauses->count; i++) {
        const dg_clause *clause = &clauses->items[i];
        dg_condition *condition = &conditions[i];
        *condition = (dg_condition){.kind = clause->kind,
                                    .needs = needs_of(clause, bound),
                                    .binds = operands_of(clause, true),
                                    .clause = clause};
        if (condition->binds & left_open)
            return dg_fail_at(
                error, clause->place, "%s binds %s after a clause that tests it; swap the two",
                dg_builtin_name(clause),
                scope->variables.items[dg_first_variable(condition->binds & left_open)]);
        if (clause->kind == DG_PATTERN) {
            condition->subject = clause->operands.items[0];
            condition->predicate = clause->operands.items[1];
            condition->object = clause->operands.items[2];
            conjunction->patterns++;
        }
        if (clause->kind == DG_NEGATION &&
            !compile_conjunction(scope, &clause->negated, bound, &condition->negated, error))
            return false;
        bound |= condition->binds;
        left_open |= variables_in(clause) & ~bound;
    }
    return true;
}

static bool check_aggregates_last(const dg_clauses *body, dg_error *error)
{
    for (size_t i = 1; i < body->count; i++) {
        const dg_clause *before = &body->items[i - 1];
        if (before->kind == DG_AGGREGATE && body->items[i].kind != DG_AGGREGATE)
            return dg_fail_at(error, before->place, "%s must come after the body's other clauses",
                              dg_builtin_name(before));
    }
    return true;
}

static bool check_head(const dg_rule *source, const bool *bound, dg_error *error)
{
    DG_EACH (clause, source->head) {
        if (clause->kind != DG_PATTERN)
            return dg_fail_at(error, clause->place,
                              "a head holds only patterns; move %s to the body",
                              dg_builtin_name(clause));
        DG_EACH (operand, clause->operands)
            if (!dg_is_known(*operand, bound)) {
                const char *name = source->variables.items[operand->variable];
                dg_fail_at(error, clause->place,
                           "the conclusion uses %s, which the body does not bind", name);
                return dg_suggest_binding(&source->variables, name, error);
            }
    }
    return true;
}

/* Moves the aggregates from the end of `body` to the rule. */
static bool take_aggregates(dg_arena *arena, dg_clauses *body, dg_compiled_rule *rule,
                            dg_error *error)
{
    dg_variable_set matched = 0;
    dg_variable_set tallied = 0;
    size_t others = 0;
    DG_EACH (clause, *body) {
        dg_variable_set results = operands_of(clause, true);
        if (clause->kind != DG_AGGREGATE) {
            matched |= results;
            others++;
        } else if (clause->builtin->variant == DG_PER) {
            rule->grouping |= variables_in(clause);
        } else if (clause->builtin->flow == DG_GIVES_LAST && !(results & ~matched & ~tallied)) {
            return dg_fail_at(error, clause->place, "the result of %s must be a new variable",
                              dg_builtin_name(clause));
        } else {
            *(clause->builtin->variant == DG_CONNECTED ? &matched : &tallied) |= results;
            DG_PUSH(arena, rule->aggregates, *clause);
        }
    }
    if (others < body->count && !rule->aggregates.count)
        return dg_fail_at(error, body->items[others].place,
                          "per needs least, greatest, count, total or connected");
    body->count = others;
    rule->tallies = rule->once_per_group = tallied != 0;
    DG_EACH (clause, rule->source->head)
        if (variables_in(clause) & ~rule->grouping & ~tallied)
            rule->once_per_group = false;
    return true;
}

bool dg_rule_compile(dg_arena *arena, const dg_rule *source, dg_compiled_rule *rule,
                     dg_error *error)
{
    *rule = (dg_compiled_rule){.source = source};
    if (source->variables.count > DG_MAX_VARIABLES)
        return dg_fail_at(error, source->place, "there are more than %d variables",
                          DG_MAX_VARIABLES);
    dg_scope scope = {.arena = arena, .variables = source->variables};
    dg_clauses body = patterns_first(arena, &source->body);
    bool bound[DG_MAX_VARIABLES] = {0};
    return check_aggregates_last(&source->body, error) &&
           dg_clauses_check(&scope, &body, bound, error) && check_head(source, bound, error) &&
           take_aggregates(arena, &body, rule, error) &&
           compile_conjunction(&scope, &body, 0, &rule->body, error);
}
