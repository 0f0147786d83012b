#include "rules/conclusions.h"

#include "rules/ruleset.h"

static bool may_be(dg_operand operand, dg_term term)
{
    return !operand.constant || !term || operand.constant == term;
}

dg_conclusions dg_conclusions_of(const dg_ruleset *rules, dg_term property, dg_term value,
                                 dg_arena *arena)
{
    dg_conclusions found = {0};
    DG_EACH (stratum, rules->strata)
        for (size_t i = 0; i < stratum->count; i++) {
            const dg_rule *rule = stratum->rules[i].source;
            DG_EACH (head, rule->head) {
                const dg_operand *operands = head->operands.items;
                if (head->kind == DG_PATTERN && may_be(operands[1], property) &&
                    may_be(operands[2], value))
                    DG_PUSH(arena, found, {rule, operands[0], operands[2]});
            }
        }
    return found;
}
