#include "rules/spelling.h"

static void write_operands(dg_buffer *out, const dg_clause *clause, const char *separator,
                           const dg_clause_style *style)
{
    DG_EACH (operand, clause->operands) {
        dg_term value =
            style->bindings ? dg_operand_value(*operand, style->bindings) : operand->constant;
        dg_append(out, operand == clause->operands.items ? "" : separator);
        if (value)
            style->write_term(out, style->context, value);
        else
            dg_append(out, style->variables->items[operand->variable]);
    }
}

void dg_write_clause(dg_buffer *out, const dg_clause *clause, const dg_clause_style *style)
{
    bool is_pattern = clause->kind == DG_PATTERN;
    bool is_no_value = !is_pattern && dg_same(dg_builtin_name(clause), "noValue");
    dg_appendf(out, "%s(", is_pattern ? "" : dg_builtin_name(clause));
    write_operands(out, is_no_value ? clause->negated.items : clause,
                   is_pattern || is_no_value ? " " : ", ", style);
    for (size_t i = 0; !is_no_value && i < clause->negated.count; i++) {
        dg_append(out, i ? ", " : "");
        dg_write_clause(out, &clause->negated.items[i], style);
    }
    dg_append(out, ")");
}
