#include "author/review.h"

#include "base/file.h"
#include "graph/notation.h"
#include "rules/spelling.h"

#include <stdlib.h>

/* The lines of the rule that has this line. */
static dg_text rule_around(const char *text, long line)
{
    const char *start = text;
    const char *at = text;
    for (long number = 1; *at; number++) {
        if (*at == '[' && number > line)
            break;
        if (*at == '[')
            start = at;
        at = strchrnul(at, '\n');
        at += *at != '\0';
    }
    return (dg_text){start, (size_t)(at - start)};
}

static const char *doubtful_text(dg_arena *arena, const dg_findings *findings)
{
    dg_buffer doubtful = {.arena = arena};
    DG_EACH (message, findings->messages) {
        const char *rules = strstr(*message, ".rules:");
        const char *reads = strstr(*message, "reads.ttl:");
        const char *colon = rules || reads ? strchr(rules ? rules : reads, ':') : NULL;
        dg_error error;
        const char *text =
            colon
                ? dg_read_file(arena,
                               dg_copy_text(arena, (dg_text){*message, (size_t)(colon - *message)}),
                               &error)
                : NULL;
        if (text)
            dg_append_text(&doubtful, rules ? rule_around(text, strtol(colon + 1, NULL, 10))
                                            : dg_text_of(text));
    }
    return dg_buffer_string(&doubtful);
}

dg_review dg_review_begin(dg_arena *arena, const dg_mapping *mapping, const dg_findings *findings)
{
    dg_terms *terms = dg_terms_over(arena, mapping->terms);
    return (dg_review){arena, mapping, terms,
                       dg_supplies_of(arena, terms, mapping, doubtful_text(arena, findings))};
}

static void write_term(dg_buffer *out, const void *context, dg_term term)
{
    const dg_review *review = context;
    dg_write_term(out, review->terms, review->mapping->domain->prefixes, term);
}

const char *dg_review_name(const dg_review *review, dg_term term)
{
    dg_buffer name = {.arena = review->arena};
    write_term(&name, review, term);
    return dg_buffer_string(&name);
}

static const char *text_of(const dg_review *review, const dg_strings *variables,
                           const dg_clause *clause)
{
    dg_buffer text = {.arena = review->arena};
    dg_write_clause(&text, clause, &(dg_clause_style){variables, NULL, write_term, review});
    return dg_buffer_string(&text);
}

/* Prefixes would make short names look alike. */
static const char *without_prefix(const char *name)
{
    return *name != '\'' && strchr(name, ':') ? strchr(name, ':') + 1 : name;
}

/* Reports the error with the supplied property or value that is most like the pattern's. */
static void report(const dg_review *review, const dg_supply *supply, const dg_clause *pattern,
                   const char *advice, dg_error *error)
{
    dg_triple needed = dg_pattern_constants(pattern);
    bool of_value = needed.object && dg_supply_has(supply, needed.predicate, DG_NONE);
    const char *written = dg_review_name(review, of_value ? needed.object : needed.predicate);
    dg_guess guess = {.written = dg_text_of(without_prefix(written))};
    const char *meant = NULL;
    DG_EACH_MATCH (match, supply, DG_TRUE, of_value ? needed.predicate : DG_NONE, DG_NONE) {
        const char *name =
            dg_review_name(review, of_value ? match.triple.object : match.triple.predicate);
        dg_guess_consider(&guess, without_prefix(name));
        if (guess.best == without_prefix(name))
            meant = name;
    }
    guess.best = meant;
    if (meant)
        dg_suggest(error, &guess);
    else
        dg_fail(error, DG_INVALID, "%s; %s", error->message, advice);
    dg_tolerate(error);
}

/* Rules */

static bool same_operand(dg_operand a, dg_operand b)
{
    return a.constant == b.constant && (a.constant || a.variable == b.variable);
}

/* noValue(s, p) has a variable named ? for its object. */
static bool forbids(const dg_rule *rule, const dg_clause *negation, const dg_clause *pattern)
{
    if (negation->negated.count != 1 || negation->negated.items->kind != DG_PATTERN ||
        pattern->kind != DG_PATTERN)
        return false;
    const dg_operand *banned = negation->negated.items->operands.items,
                     *needed = pattern->operands.items;
    return same_operand(banned[0], needed[0]) && same_operand(banned[1], needed[1]) &&
           (same_operand(banned[2], needed[2]) ||
            (!banned[2].constant && dg_same(rule->variables.items[banned[2].variable], "?")));
}

static bool is_never_true(const dg_review *review, const dg_rule *rule, const dg_clause *clause)
{
    DG_EACH (other, rule->body)
        if (forbids(rule, clause, other))
            return true;
    DG_EACH (operand, clause->operands)
        if (!operand->constant)
            return false;
    return clause->kind == DG_BUILTIN && !dg_builtin_call(clause, review->terms, &(dg_term){0});
}

/* A pattern that only rules which never fire would supply is theirs to be blamed for. */
static bool is_concluded(const dg_rule_list *rules, const dg_clause *pattern)
{
    dg_triple needed = dg_pattern_constants(pattern);
    DG_EACH (rule, *rules)
        DG_EACH (clause, rule->head) {
            dg_triple given = dg_pattern_constants(clause);
            if (given.predicate == needed.predicate &&
                (!given.object || dg_triple_fits(given, needed)))
                return true;
        }
    return false;
}

static void review_body(const dg_review *review, const dg_supply *supply, const dg_rule_list *rules,
                        const dg_rule *rule, bool blames_all)
{
    dg_error error;
    DG_EACH (clause, rule->body) {
        const char *text = text_of(review, &rule->variables, clause);
        if (dg_first_unsupplied(supply, &(dg_clauses){clause, 1, 1}) &&
            (blames_all || !is_concluded(rules, clause))) {
            dg_fail_at(&error, clause->place, "the rule %s can never fire: nothing gives %s",
                       rule->name, text);
            report(review, supply, clause, "read it or conclude it, or remove the rule", &error);
        } else if (is_never_true(review, rule, clause)) {
            dg_fail_at(
                &error, clause->place,
                "the rule %s can never fire: %s cannot hold there; change it, or remove the rule",
                rule->name, text);
            dg_tolerate(&error);
        }
    }
}

static bool is_unknown(const dg_review *review, dg_term term)
{
    const dg_value *value = term ? dg_value_of(review->terms, term) : NULL;
    return value && value->kind == DG_IRI &&
           (dg_after(value->text.data, DG_HUB) || dg_after(value->text.data, DG_NAMESPACE)) &&
           !dg_terms_find(review->mapping->hub->terms, value);
}

static void review_head(const dg_review *review, const dg_rule *rule)
{
    DG_EACH (clause, rule->head)
        DG_EACH (operand, clause->operands) {
            if (!is_unknown(review, operand->constant))
                continue;
            dg_error error;
            dg_fail_at(&error, clause->place,
                       "the rule %s concludes %s, which the gateway does not know", rule->name,
                       dg_review_name(review, operand->constant));
            report(review, review->supplies.down, clause, "see ontologies/occi.ttl", &error);
        }
}

/* Rules that only wait for one another have no other to blame. */
static void review_list(const dg_review *review, const dg_supply *supply, const dg_rule_list *rules)
{
    for (int blames_all = 0; blames_all <= 1 && !(blames_all && dg_has_tolerated()); blames_all++)
        DG_EACH (rule, *rules)
            review_body(review, supply, rules, rule, blames_all);
    DG_EACH (rule, *rules)
        review_head(review, rule);
}

void dg_review_rules(const dg_review *review)
{
    review_list(review, review->supplies.catalog, &review->mapping->catalog_rules);
    review_list(review, review->supplies.up, &review->mapping->up_rules);
    review_list(review, review->supplies.down, &review->mapping->down_rules);
}

/* Actions */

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
        if (clause->kind != DG_PATTERN ||
            (is_wanted
                 ? dg_supply_has(supplies->down, dg_pattern_constants(clause).predicate, DG_NONE)
                 : is_observed(review, clause)))
            continue;
        dg_fail_at(&error, clause->place, "%s %s %s, which nothing gives", action->name,
                   is_wanted ? "wants" : "needs", text_of(review, &action->variables, clause));
        report(review, is_wanted ? supplies->down : supplies->up, clause,
               is_wanted ? "conclude it in down.rules" : "read it in reads.ttl", &error);
    }
    DG_EACH (effect, part->effects) {
        if (is_observed(review, effect))
            continue;
        dg_fail_at(&error, effect->place, "%s would wait for %s, which no read shows", action->name,
                   text_of(review, &action->variables, effect));
        report(review, supplies->up, effect, "read it, or make the property dg:Remembered", &error);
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
                       action->name, text_of(review, &action->variables, clause));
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

static bool wants_stamp(const dg_action_part *part)
{
    for (size_t i = 0; i < part->wants; i++)
        if (dg_pattern_constants(&part->conditions.items[i]).predicate == DG_STAMP)
            return true;
    return false;
}

void dg_review_actions(const dg_review *review)
{
    DG_EACH (action, review->mapping->domain->actions) {
        bool sends_stamp = wants_stamp(&action->main);
        review_part(review, action, &action->main);
        DG_EACH (option, action->options) {
            review_part(review, action, option);
            sends_stamp |= wants_stamp(option);
        }
        if (action->kind != DG_CREATES) /* nothing holds what is yet to be made */
            review_neighbours(review, action);
        if (!action->stamp || sends_stamp)
            continue;
        dg_error error;
        dg_fail_at(&error, action->place,
                   "%s never sends its stamp; add (?x dg:stamp ?stamp) to dg:wants, and ?stamp to "
                   "dg:input",
                   action->name);
        dg_tolerate(&error);
    }
}
