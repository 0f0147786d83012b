/* regex(text, pattern, group...), through PCRE2. The pattern must match the whole text. */
#ifndef DG_RULES_REGEX_H
#define DG_RULES_REGEX_H

#include "rules/builtins.h"

enum {
    DG_MAX_GROUPS = 32
};

/* Compiles and checks a constant pattern. Any other is compiled at each run. */
bool dg_prepare_regex(const dg_scope *scope, dg_clause *clause, dg_error *error);
bool dg_run_regex(const dg_invocation *call);

#endif
