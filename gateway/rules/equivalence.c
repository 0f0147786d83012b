#include "rules/equivalence.h"

#include "rules/arithmetic.h"
#include "rules/concatenation.h"
#include "rules/flow.h"

static const dg_builtin OPERATIONS[] = {
    [DG_ADD] = {"sum", DG_BUILTIN, DG_GIVES_LAST, 3, 3, dg_run_arithmetic, DG_ADD, NULL},
    [DG_SUBTRACT] = {"difference", DG_BUILTIN, DG_GIVES_LAST, 3, 3, dg_run_arithmetic, DG_SUBTRACT,
                     NULL},
    [DG_MULTIPLY] = {"product", DG_BUILTIN, DG_GIVES_LAST, 3, 3, dg_run_arithmetic, DG_SCALE_UP,
                     NULL},
    [DG_DIVIDE] = {"quotient", DG_BUILTIN, DG_GIVES_LAST, 3, 3, dg_run_arithmetic, DG_SCALE_DOWN,
                   NULL},
};

static const dg_arithmetic OPPOSITES[] = {[DG_ADD] = DG_SUBTRACT,
                                          [DG_SUBTRACT] = DG_ADD,
                                          [DG_MULTIPLY] = DG_DIVIDE,
                                          [DG_DIVIDE] = DG_MULTIPLY};

static bool is_invertible_arithmetic(const dg_clause *clause)
{
    return clause->builtin->run == dg_run_arithmetic && clause->builtin->variant <= DG_DIVIDE;
}

/* The position of the only operand that is not known, or SIZE_MAX. */
static size_t sole_unknown(const dg_clause *clause, const bool *bound)
{
    size_t position = SIZE_MAX;
    for (size_t i = 0; i < clause->operands.count; i++) {
        if (dg_is_known(clause->operands.items[i], bound))
            continue;
        if (position != SIZE_MAX)
            return SIZE_MAX;
        position = i;
    }
    return position;
}

static bool is_zero(const dg_terms *terms, dg_operand operand)
{
    double number = 1;
    return dg_number_of(terms, operand.constant, &number) && number == 0;
}

/* Solves a * b = c, and its like, for a or b. */
static bool invert_arithmetic(const dg_scope *scope, const dg_clause *clause, size_t unknown,
                              dg_clause *inverse)
{
    const dg_operand *operands = clause->operands.items;
    dg_arithmetic operation = (dg_arithmetic)clause->builtin->variant;
    dg_operand other = operands[1 - unknown];
    /* a - b = c gives b = a - c, and a / b = c gives b = a / c. */
    bool same = unknown == 1 && (operation == DG_SUBTRACT || operation == DG_DIVIDE);
    inverse->builtin = &OPERATIONS[same ? operation : OPPOSITES[operation]];
    DG_PUSH(scope->arena, inverse->operands, same ? other : operands[2]);
    DG_PUSH(scope->arena, inverse->operands, same ? operands[2] : other);
    return operation == DG_ADD || operation == DG_SUBTRACT || !is_zero(scope->terms, other);
}

static void invert_concatenation(dg_arena *arena, const dg_clause *clause, size_t unknown,
                                 dg_clause *inverse)
{
    dg_builtin *remainder = DG_NEW(arena, dg_builtin);
    size_t *before = DG_NEW(arena, size_t);
    *remainder = *clause->builtin;
    remainder->run = dg_run_remainder;
    *before = unknown;
    inverse->builtin = remainder;
    inverse->prepared = before;
    for (size_t i = 0; i < clause->operands.count; i++)
        if (i != unknown)
            DG_PUSH(arena, inverse->operands, clause->operands.items[i]);
}

/* Makes a clause that can run with what is bound, if there is one. */
static bool solve(const dg_scope *scope, const dg_clause *clause, const bool *bound,
                  dg_clause *solved)
{
    if (!dg_missing_operand(clause, bound)) {
        *solved = *clause;
        if (is_invertible_arithmetic(clause))
            solved->builtin = &OPERATIONS[clause->builtin->variant];
        return true;
    }
    size_t unknown = sole_unknown(clause, bound);
    *solved = (dg_clause){.kind = DG_BUILTIN, .place = clause->place};
    if (unknown == SIZE_MAX)
        return false;
    if (clause->builtin->run == dg_run_concatenation)
        invert_concatenation(scope->arena, clause, unknown, solved);
    else if (!is_invertible_arithmetic(clause) ||
             !invert_arithmetic(scope, clause, unknown, solved))
        return false;
    DG_PUSH(scope->arena, solved->operands, clause->operands.items[unknown]);
    return true;
}

static bool split(dg_arena *arena, dg_clauses *side, dg_clauses *calls, dg_error *error)
{
    dg_clauses patterns = {0};
    DG_EACH (clause, *side) {
        if (clause->kind == DG_NEGATION || clause->kind == DG_AGGREGATE)
            return dg_fail_at(error, clause->place,
                              "%s cannot be inverted; write two rules with ->",
                              dg_builtin_name(clause));
        dg_clauses *list = clause->kind == DG_PATTERN ? &patterns : calls;
        DG_PUSH(arena, *list, *clause);
    }
    *side = patterns;
    return true;
}

bool dg_orient(const dg_scope *scope, dg_rule *rule, dg_error *error)
{
    dg_clauses calls = {0};
    if (!split(scope->arena, &rule->body, &calls, error) ||
        !split(scope->arena, &rule->head, &calls, error))
        return false;
    if (!rule->body.count || !rule->head.count)
        return dg_fail_at(error, rule->place, "each side of <-> needs a pattern");
    bool *bound = DG_NEW_ARRAY(scope->arena, bool, scope->variables.count);
    DG_EACH (pattern, rule->body)
        dg_mark_results(pattern, bound);
    while (calls.count) {
        dg_clause solved;
        size_t i = 0;
        while (i < calls.count && !solve(scope, &calls.items[i], bound, &solved))
            i++;
        if (i == calls.count)
            return dg_fail_at(
                error, calls.items->place,
                "%s cannot be inverted to find %s; write two rules with ->",
                dg_builtin_name(calls.items),
                scope->variables.items[dg_missing_operand(calls.items, bound)->variable]);
        DG_PUSH(scope->arena, rule->body, solved);
        dg_mark_results(&solved, bound);
        memmove(&calls.items[i], &calls.items[i + 1], (--calls.count - i) * sizeof solved);
    }
    return true;
}
