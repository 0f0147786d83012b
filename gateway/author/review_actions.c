/* Actions that are never possible, never end, or could lose what they make. */
#include "author/review.h"

static bool is_observed(const dg_review *review, const dg_clause *pattern)
{
    dg_triple fact = dg_pattern_constants(pattern);
    return fact.predicate == review->mapping->domain->identity || fact.predicate == DG_GONE ||
           dg_supply_has(review->supplies.up, fact.predicate,
                         fact.object == DG_NOTHING ? DG_NONE : fact.object);
}

static void review_part(const dg_review *review, const dg_action *action,
                        const dg_action_part *part)
{
    const dg_supplies *supplies = &review->supplies;
    dg_error error;
    DG_EACH (clause, part->conditions) {
        bool is_wanted = clause < part->conditions.items + part->wants;
        dg_review_negation(review, is_wanted ? supplies->down : supplies->up, &action->variables,
                           clause);
        if (clause->kind != DG_PATTERN ||
            (is_wanted
                 ? dg_supply_has(supplies->down, dg_pattern_constants(clause).predicate, DG_NONE)
                 : is_observed(review, clause)))
            continue;
        dg_fail_at(&error, clause->place, "%s %s %s, which nothing gives", action->name,
                   is_wanted ? "wants" : "needs",
                   dg_review_clause(review, &action->variables, clause));
        dg_review_report(review, is_wanted ? supplies->down : supplies->up,
                         dg_pattern_constants(clause),
                         is_wanted ? "conclude it in down.rules" : "read it in reads.ttl", &error);
    }
    DG_EACH (effect, part->effects) {
        if (is_observed(review, effect))
            continue;
        dg_fail_at(&error, effect->place, "%s would wait for %s, which no read shows", action->name,
                   dg_review_clause(review, &action->variables, effect));
        dg_review_report(review, supplies->up, dg_pattern_constants(effect),
                         "read it, or make the property dg:Remembered", &error);
    }
}

/* Whether reads can tell all that has the action's node as this property. */
static bool can_find_holders(const dg_review *review, const dg_action *action, dg_term property)
{
    const dg_selectors *selectors = &review->mapping->selectors;
    DG_EACH (selector, *selectors)
        if (selector->by == property)
            return true;
    DG_EACH (class, action->classes)
        if (!dg_selectors_nest(selectors, *class, DG_NONE, property))
            return false;
    return true;
}

/* A pattern such as (?any my:disk ?x) needs a read that goes from ?x to the others. `bound` has a
 * bit for each variable that has a value, and comes back with those of the clauses. */
static uint64_t review_searches(const dg_review *review, const dg_action *action,
                                dg_clauses clauses, uint64_t bound)
{
    DG_EACH (clause, clauses) {
        review_searches(review, action, clause->negated, bound);
        const dg_operand *parts = clause->operands.items;
        if (clause->kind == DG_PATTERN && !parts[0].constant && !(bound >> parts[0].variable & 1) &&
            !parts[2].constant && parts[2].variable == DG_SUBJECT_VARIABLE &&
            !can_find_holders(review, action, parts[1].constant)) {
            dg_error error;
            dg_fail_at(&error, clause->place,
                       "%s looks for %s, which no read can find; give a read a selector by that "
                       "property, or nest a record that has it as dg:parent",
                       action->name, dg_review_clause(review, &action->variables, clause));
            dg_tolerate(&error);
        }
        DG_EACH (operand, clause->operands)
            if (!operand->constant)
                bound |= UINT64_C(1) << operand->variable;
    }
    return bound;
}

static void review_neighbours(const dg_review *review, const dg_action *action)
{
    uint64_t bound = review_searches(review, action, action->main.conditions,
                                     UINT64_C(1) << DG_SUBJECT_VARIABLE);
    DG_EACH (part, action->side_effects)
        review_searches(review, action, part->conditions, bound);
}

/* The variables that hold a stamp, or text that a built-in has made of one. */
static uint64_t stamped_in(const dg_action_part *part, uint64_t stamped)
{
    DG_EACH (clause, part->conditions) {
        uint64_t variables = 0;
        DG_EACH (operand, clause->operands)
            if (!operand->constant)
                variables |= UINT64_C(1) << operand->variable;
        if (dg_pattern_constants(clause).predicate == DG_STAMP &&
            !clause->operands.items[2].constant)
            stamped |= UINT64_C(1) << clause->operands.items[2].variable;
        else if (clause->kind == DG_BUILTIN && variables & stamped)
            stamped |= variables;
    }
    return stamped;
}

static bool is_among(dg_operand operand, uint64_t variables)
{
    return !operand.constant && variables >> operand.variable & 1;
}

/* As an input, or by needing it on something that an earlier call has marked. */
static bool sends_stamp(const dg_action *action, const dg_action_part *part)
{
    uint64_t stamped = stamped_in(part, stamped_in(&action->main, 0));
    DG_EACH (input, part->inputs)
        if (is_among(input->value, stamped))
            return true;
    for (size_t i = part->wants; i < part->conditions.count; i++) {
        const dg_clause *needed = &part->conditions.items[i];
        if (needed->kind == DG_PATTERN && is_among(needed->operands.items[2], stamped))
            return true;
    }
    return false;
}

/* Without its stamp, a create whose reply is lost is not found, and is made again. */
static void review_stamp(const dg_review *review, const dg_action *action)
{
    dg_error error;
    bool is_sent = sends_stamp(action, &action->main);
    DG_EACH (option, action->options)
        is_sent |= sends_stamp(action, option);
    if (!is_sent) {
        dg_fail_at(&error, action->place,
                   "%s never sends its stamp; add (?x dg:stamp ?stamp) to dg:wants, and ?stamp to "
                   "dg:input",
                   action->name);
        dg_tolerate(&error);
    }
    if (!dg_supply_has(review->supplies.up, action->stamp, DG_NONE)) {
        dg_fail_at(&error, action->place, "the stamp of %s is in %s, which no read shows",
                   action->name, dg_review_name(review, action->stamp));
        dg_review_report(review, review->supplies.up, (dg_triple){.predicate = action->stamp},
                         "read it in reads.ttl", &error);
    }
}

static void review_classes(const dg_review *review, const dg_action *action)
{
    DG_EACH (class, action->classes) {
        if (dg_supply_has(review->supplies.up, RDF_TYPE, *class) ||
            !dg_review_owns(review, action->place))
            continue;
        dg_error error;
        dg_fail_at(&error, action->place, "%s acts on %s, which no read shows", action->name,
                   dg_review_name(review, *class));
        dg_review_report(review, review->supplies.up, (dg_triple){DG_NONE, RDF_TYPE, *class},
                         "read it in reads.ttl", &error);
    }
}

static void review_failure(const dg_review *review, const dg_action *action)
{
    const dg_clause *sign = dg_first_unsupplied(review->supplies.up, &action->fails_when);
    if (!sign || is_observed(review, sign) || !dg_review_owns(review, sign->place))
        return;
    dg_error error;
    dg_fail_at(&error, sign->place, "%s fails when %s, which no read shows", action->name,
               dg_review_clause(review, &action->variables, sign));
    dg_review_report(review, review->supplies.up, dg_pattern_constants(sign),
                     "read it in reads.ttl", &error);
}

/* A misspelt dg:Kept would leave machines stopped, and a misspelt dg:Secret show it. */
static void review_marks(const dg_review *review)
{
    DG_EACH (mark, review->mapping->domain->marks) {
        if (dg_supply_has(review->supplies.down, mark->property, DG_NONE))
            continue;
        dg_error error;
        dg_fail_at(&error, mark->place, "%s is marked, but nothing gives it",
                   dg_review_name(review, mark->property));
        dg_review_report(review, review->supplies.down, (dg_triple){.predicate = mark->property},
                         "read it or conclude it, or remove the mark", &error);
    }
}

void dg_review_actions(const dg_review *review)
{
    review_marks(review);
    DG_EACH (action, review->mapping->domain->actions) {
        review_classes(review, action);
        review_part(review, action, &action->main);
        DG_EACH (option, action->options)
            review_part(review, action, option);
        review_failure(review, action);
        if (action->kind != DG_CREATES) /* nothing holds what is yet to be made */
            review_neighbours(review, action);
        if (action->stamp)
            review_stamp(review, action);
    }
}
