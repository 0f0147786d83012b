/* How terms compare: in the built-in tests, and in least and greatest. */
#ifndef DG_RULES_COMPARISON_H
#define DG_RULES_COMPARISON_H

#include "rules/builtins.h"

typedef enum {
    DG_BELOW = 1,
    DG_LEVEL = 2,
    DG_ABOVE = 4,
    DG_SAME = 8, /* the rest is for terms that have no order */
    DG_DIFFERENT = 16
} dg_comparison;

/* As in Jena, numbers are ordered among themselves, and so are xsd:dateTime literals. */
dg_comparison dg_compare(const dg_terms *terms, dg_term a, dg_term b);

/* Orders any terms, in the manner of strcmp: numbers by value, then the rest by their bytes. */
int dg_collate(const dg_terms *terms, dg_term a, dg_term b);

/* Its variant is the set of outcomes that pass. */
bool dg_run_comparison(const dg_invocation *call);

#endif
