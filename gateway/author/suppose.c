#include "author/suppose.h"

#include "plan/match.h"

typedef struct {
    const dg_review *review;
    const dg_clauses *conditions;
    dg_goal *goal;
    dg_graph *observed;
    dg_bindings bindings;
} supposition;

static bool is_variable(dg_operand operand, uint32_t variable)
{
    return !operand.constant && operand.variable == variable;
}

/* A value that suits the way in which the conditions use the variable. What is wanted is more than
 * what is there, and a request's numbers are 1. */
static dg_term invent(const supposition *self, uint32_t variable, bool is_wanted)
{
    dg_terms *terms = self->review->terms;
    DG_EACH (clause, *self->conditions)
        DG_EACH (operand, clause->operands) {
            bool is_first = operand == clause->operands.items;
            if (!is_variable(*operand, variable))
                continue;
            if (clause->kind == DG_CHOICE && is_first)
                return operand[1].constant;
            if (clause->kind == DG_PATTERN && is_first)
                return dg_resource(
                    terms, DG_NOTHING,
                    dg_text_of(dg_format(self->review->arena, "other-%u", variable)));
        }
    return dg_integer(terms, is_wanted);
}

static void bind(supposition *self, const dg_clause *pattern, dg_triple fact)
{
    const dg_term terms[] = {fact.subject, fact.predicate, fact.object};
    for (size_t i = 0; i < DG_COUNT(terms); i++)
        if (!pattern->operands.items[i].constant)
            self->bindings.of[pattern->operands.items[i].variable] = terms[i];
}

static dg_triple completed(supposition *self, const dg_clause *pattern, bool is_wanted)
{
    DG_EACH (operand, pattern->operands)
        if (!dg_operand_value(*operand, self->bindings.of))
            self->bindings.of[operand->variable] = invent(self, operand->variable, is_wanted);
    return dg_instance_of(pattern, &self->bindings);
}

static void suppose_wanted(supposition *self, const dg_clause *pattern)
{
    const dg_review *review = self->review;
    dg_triple fact = dg_instance_of(pattern, &self->bindings);
    dg_term given = dg_triples_object(&self->goal->wanted, fact.subject, fact.predicate);
    if (given)
        bind(self, pattern, (dg_triple){fact.subject, fact.predicate, given});
    else if (dg_supply_has(review->supplies.down, fact.predicate, fact.object))
        DG_PUSH(review->arena, self->goal->wanted, completed(self, pattern, true));
}

static void suppose_observed(supposition *self, const dg_clause *pattern)
{
    dg_triple fact = dg_instance_of(pattern, &self->bindings);
    dg_term known =
        fact.subject ? dg_graph_object(self->observed, fact.subject, fact.predicate) : DG_NONE;
    if (known) {
        bind(self, pattern, (dg_triple){fact.subject, fact.predicate, known});
    } else if (dg_supply_has(self->review->supplies.up, fact.predicate, fact.object)) {
        fact = completed(self, pattern, false);
        dg_graph_add(self->observed, fact.subject, fact.predicate, fact.object);
    }
}

static void admit(const supposition *self, dg_term node)
{
    const dg_terms *terms = self->review->terms;
    if (node && dg_kind_of(terms, node) == DG_RESOURCE)
        dg_graph_add(self->observed, node, RDF_TYPE, dg_value_of(terms, node)->qualifier);
}

dg_world dg_suppose(const dg_review *review, const dg_goal *goal, dg_move move, dg_triple start)
{
    const dg_action_part *main = &move.action->main;
    supposition self = {review, &main->conditions, dg_duplicate(review->arena, goal, sizeof *goal),
                        dg_graph_new(review->arena, review->terms, NULL),
                        .bindings.of[DG_SUBJECT_VARIABLE] = move.node};
    self.goal->wanted.capacity = goal->wanted.count; /* so that the caller's is not written to */
    if (start.subject)
        dg_graph_add(self.observed, start.subject, start.predicate, start.object);
    DG_EACH (clause, main->conditions) {
        if (clause->kind == DG_PATTERN && clause < main->conditions.items + main->wants)
            suppose_wanted(&self, clause);
        else if (clause->kind == DG_PATTERN)
            suppose_observed(&self, clause);
    }
    for (size_t i = 0; i < DG_MAX_VARIABLES; i++)
        admit(&self, self.bindings.of[i]);
    return (dg_world){.arena = review->arena,
                      .domain = review->mapping->domain,
                      .goal = self.goal,
                      .observed = self.observed};
}
