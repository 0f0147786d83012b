/* The built-ins that calculate. Two integers give an integer, and otherwise numbers give a real.
 * Overflow, division by zero and operands that are not numbers give nothing. */
#ifndef DG_RULES_ARITHMETIC_H
#define DG_RULES_ARITHMETIC_H

#include "rules/builtins.h"

typedef enum {
    DG_ADD,
    DG_SUBTRACT,
    DG_MULTIPLY,
    DG_DIVIDE,
    DG_LESSER,
    DG_GREATER,
    /* In equivalences, where a value must survive the way there and back: */
    DG_SCALE_UP,   /* multiplies, and gives an integer if the result is whole */
    DG_SCALE_DOWN, /* divides, and always gives a real */
} dg_arithmetic;

/* DG_NONE if there is no result. */
dg_term dg_calculate(dg_terms *terms, dg_arithmetic operation, dg_term a, dg_term b);

/* Its variant is the operation. */
bool dg_run_arithmetic(const dg_invocation *call);
bool dg_run_add_one(const dg_invocation *call);
bool dg_run_ceiling(const dg_invocation *call);
bool dg_run_real(const dg_invocation *call);

#endif
