/* The built-ins that make a term from the text of others. */
#ifndef DG_RULES_CONCATENATION_H
#define DG_RULES_CONCATENATION_H

#include "rules/builtins.h"

/* Its variant is the kind of the result. */
bool dg_run_concatenation(const dg_invocation *call);

/* The inverse. It takes the known parts, then the whole, and gives the missing part as a string.
 * The clause's `prepared` points to a size_t: how many parts come before that one. */
bool dg_run_remainder(const dg_invocation *call);

/* Gives a blank node whose label depends only on the values of the other operands. */
bool dg_run_skolem(const dg_invocation *call);

/* makeId(id, prefix, part, ...), which depends only on those values */
bool dg_run_id(const dg_invocation *call);

bool dg_run_base64(const dg_invocation *call);
/* integer(text, number) */
bool dg_run_integer(const dg_invocation *call);
/* inList(item, "a, b, c") */
bool dg_run_in_list(const dg_invocation *call);

#endif
