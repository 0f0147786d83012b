#include "rules/arithmetic.h"

#include "rules/comparison.h"

#include <float.h>
#include <math.h>

static dg_term whole_number(dg_terms *terms, double whole)
{
    return fabs(whole) < 0x1p63 ? dg_integer(terms, (int64_t)whole) : DG_NONE;
}

static dg_term calculate_integers(dg_terms *terms, dg_arithmetic operation, int64_t a, int64_t b)
{
    int64_t result = 0;
    bool failed = false;
    if (operation == DG_ADD) {
        failed = __builtin_add_overflow(a, b, &result);
    } else if (operation == DG_SUBTRACT) {
        failed = __builtin_sub_overflow(a, b, &result);
    } else if (operation == DG_DIVIDE) {
        failed = !b || (a == INT64_MIN && b == -1);
        result = failed ? 0 : a / b;
    } else {
        failed = __builtin_mul_overflow(a, b, &result);
    }
    return failed ? DG_NONE : dg_integer(terms, result);
}

static dg_term calculate_reals(dg_terms *terms, dg_arithmetic operation, double a, double b)
{
    double result = operation == DG_ADD                                    ? a + b
                    : operation == DG_SUBTRACT                             ? a - b
                    : operation == DG_MULTIPLY || operation == DG_SCALE_UP ? a * b
                                                                           : a / b;
    if (!isfinite(result))
        return DG_NONE;
    /* 1.001 times 1000 misses 1001 by a rounding error. */
    if (operation == DG_SCALE_UP && fabs(result - round(result)) <= fabs(result) * 2 * DBL_EPSILON)
        return whole_number(terms, round(result));
    return dg_real(terms, result);
}

dg_term dg_calculate(dg_terms *terms, dg_arithmetic operation, dg_term a, dg_term b)
{
    double x = 0;
    double y = 0;
    if (!dg_number_of(terms, a, &x) || !dg_number_of(terms, b, &y))
        return DG_NONE;
    if (operation == DG_LESSER || operation == DG_GREATER)
        return (dg_compare(terms, a, b) == DG_ABOVE) == (operation == DG_GREATER) ? a : b;
    const dg_value *first = dg_value_of(terms, a);
    const dg_value *second = dg_value_of(terms, b);
    if (first->kind == DG_INTEGER && second->kind == DG_INTEGER && operation != DG_SCALE_DOWN)
        return calculate_integers(terms, operation, first->integer, second->integer);
    return calculate_reals(terms, operation, x, y);
}

bool dg_run_arithmetic(const dg_invocation *call)
{
    dg_arithmetic operation = (dg_arithmetic)call->clause->builtin->variant;
    return dg_give(
        call, 2, dg_calculate(call->terms, operation, dg_argument(call, 0), dg_argument(call, 1)));
}

static dg_term rounded(dg_terms *terms, dg_term term, double (*rounding)(double))
{
    const dg_value *value = dg_value_of(terms, term);
    if (value->kind == DG_REAL)
        return whole_number(terms, rounding(value->real));
    return value->kind == DG_INTEGER ? term : DG_NONE;
}

/* As in Jena, it drops a fraction first, and works backwards when only the sum is known. */
bool dg_run_add_one(const dg_invocation *call)
{
    bool forwards = dg_argument(call, 0) != DG_NONE;
    dg_term known = rounded(call->terms, dg_argument(call, forwards ? 0 : 1), trunc);
    dg_term step = dg_integer(call->terms, forwards ? 1 : -1);
    return dg_give(call, forwards ? 1 : 0, dg_calculate(call->terms, DG_ADD, known, step));
}

bool dg_run_ceiling(const dg_invocation *call)
{
    return dg_give(call, 1, rounded(call->terms, dg_argument(call, 0), ceil));
}

bool dg_run_real(const dg_invocation *call)
{
    double number = 0;
    return dg_number_of(call->terms, dg_argument(call, 0), &number) &&
           dg_give(call, 1, dg_real(call->terms, number));
}
