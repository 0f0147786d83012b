/* Clauses as text, for explanations. */
#ifndef DG_RULES_SPELLING_H
#define DG_RULES_SPELLING_H

#include "rules/clause.h"

typedef struct {
    const dg_strings *variables;
    const dg_term *bindings; /* may be NULL; a variable without a value is written by its name */
    void (*write_term)(dg_buffer *out, const void *context, dg_term term);
    const void *context;
} dg_clause_style;

/* As it would be written in a rule. */
void dg_write_clause(dg_buffer *out, const dg_clause *clause, const dg_clause_style *style);

#endif
