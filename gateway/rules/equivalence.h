/* Turns an equivalence into the rule for one of its directions. */
#ifndef DG_RULES_EQUIVALENCE_H
#define DG_RULES_EQUIVALENCE_H

#include "rules/rules.h"

/* Takes a rule whose body and head are the two sides. Leaves only patterns in the head, and moves
 * the built-ins of both sides to the body, each solved for the operand that is unknown there. */
bool dg_orient(const dg_scope *scope, dg_rule *rule, dg_error *error);

#endif
