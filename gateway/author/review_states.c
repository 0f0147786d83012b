/* A provider's state has a meaning if the rules going up give a resource in it one of the hub's
 * states, or say that it is gone or hidden. */
#include "author/review.h"

#include "provider/support.h"
#include "wire/record.h"

typedef struct {
    dg_term value;
    dg_place place; /* where an action mentions it; else nowhere */
} mention;

typedef struct {
    const dg_review *review;
    dg_term class, property;
    DG_VECTOR(mention) found;
} survey;

static void note(survey *self, dg_term value, dg_place place)
{
    DG_EACH (known, self->found)
        if (known->value == value)
            return;
    if (value && value != DG_NOTHING)
        DG_PUSH(self->review->arena, self->found, {value, place});
}

/* (?x PROPERTY 'a'), or (?x PROPERTY ?v) with oneOf(?v, 'a', 'b'). */
static void survey_clauses(survey *self, const dg_clauses *clauses)
{
    DG_EACH (clause, *clauses) {
        const dg_operand *operands = clause->operands.items;
        if (clause->kind != DG_PATTERN || operands[1].constant != self->property ||
            operands[0].constant || operands[0].variable != DG_SUBJECT_VARIABLE)
            continue;
        note(self, operands[2].constant, clause->place);
        DG_EACH (choice, *clauses)
            if (choice->kind == DG_CHOICE && !operands[2].constant &&
                choice->operands.items[0].variable == operands[2].variable)
                DG_EACH (value, choice->operands)
                    note(self, value->constant, choice->place);
    }
}

static void survey_records(survey *self, const dg_records *records)
{
    DG_EACH (record, *records) {
        survey_records(self, &record->nested);
        DG_EACH (field, record->fields) {
            const dg_shape *shape = field->path.end->shape;
            if (record->class == self->class && field->property == self->property &&
                shape->type == DG_SHAPE_STRING && shape->declared)
                DG_EACH (value, shape->declared->values)
                    note(self, dg_string(self->review->terms, dg_text_of(*value)), (dg_place){0});
        }
    }
}

static survey survey_of(const dg_review *review, dg_term class, dg_term property)
{
    survey self = {review, class, property, {0}};
    DG_EACH (action, review->mapping->domain->actions)
        if (dg_terms_have(&action->classes, class)) {
            survey_clauses(&self, &action->main.effects);
            survey_clauses(&self, &action->main.conditions);
            survey_clauses(&self, &action->fails_when);
        }
    DG_EACH (selector, review->mapping->selectors)
        survey_records(&self, &selector->read->reading->records);
    return self;
}

dg_term_list dg_known_values(const dg_review *review, dg_term class, dg_term property)
{
    dg_term_list values = {0};
    survey all = survey_of(review, class, property);
    DG_EACH (each, all.found)
        DG_PUSH(review->arena, values, each->value);
    return values;
}

const dg_graph *dg_meaning_of(const dg_review *review, dg_triple fact)
{
    dg_graph *graph = dg_graph_new(review->arena, review->terms, NULL);
    dg_graph_add(graph, fact.subject, RDF_TYPE,
                 dg_value_of(review->terms, fact.subject)->qualifier);
    dg_graph_add(graph, fact.subject, fact.predicate, fact.object);
    dg_error error;
    dg_infer(review->mapping->up, graph, review->arena, NULL, &error);
    return graph;
}

static bool has_meaning(const survey *self, dg_term value)
{
    dg_term node = dg_probe_node(self->review->terms, self->class);
    const dg_graph *graph = dg_meaning_of(self->review, (dg_triple){node, self->property, value});
    return dg_graph_has(graph, node, OCCI_STATE, DG_NONE) ||
           dg_graph_has(graph, node, DG_GONE, DG_TRUE) ||
           dg_graph_has(graph, node, DG_HIDDEN, DG_TRUE);
}

/* The first rule going up that reads the property and concludes a state, or NULL. */
static const dg_rule *state_rule(const dg_mapping *mapping, dg_term property)
{
    DG_EACH (rule, mapping->up_rules)
        DG_EACH (given, rule->head)
            DG_EACH (read, rule->body)
                if (dg_pattern_constants(given).predicate == OCCI_STATE &&
                    dg_pattern_constants(read).predicate == property)
                    return rule;
    return NULL;
}

static bool is_named_as_state(const dg_review *review, dg_term property)
{
    return dg_terms_have(&review->mapping->domain->kept, property) &&
           strcasestr(strchrnul(dg_spelling(review->terms, property), '#'), "stat");
}

/* Where a rule reads the property but no value has a meaning by itself, the state rests on other
 * facts too, and nothing can be said. */
static void review_property(const dg_review *review, dg_term class, dg_term property)
{
    const dg_rule *rule = state_rule(review->mapping, property);
    survey all = survey_of(review, class, property);
    bool decides = !rule && is_named_as_state(review, property);
    DG_EACH (each, all.found)
        decides |= rule && has_meaning(&all, each->value);
    dg_place rules = {dg_concat(review->arena, review->mapping->folder, "/", "up.rules"), 1};
    for (size_t i = 0; decides && i < all.found.count; i++) {
        mention each = all.found.items[i];
        if (has_meaning(&all, each.value))
            continue;
        dg_error error;
        const char *value = dg_review_name(review, each.value);
        dg_fail_at(&error,
                   each.place.file ? each.place
                   : rule          ? rule->place
                                   : rules,
                   "the state %s of %s has no meaning in the hub; add to up.rules "
                   "[(?r %s %s) -> (?r occi:state 'inactive')], or whichever state fits",
                   value, dg_review_name(review, class), dg_review_name(review, property), value);
        dg_tolerate(&error);
    }
}

static void review_conclusions(const dg_review *review, const dg_rule *rule)
{
    static const char *const STATES[] = {"active", "inactive", "suspended",
                                         "error",  "online",   "offline"};
    const dg_strings states = {(const char **)STATES, DG_COUNT(STATES), 0};
    DG_EACH (clause, rule->head) {
        dg_triple fact = dg_pattern_constants(clause);
        if (fact.predicate != OCCI_STATE || !fact.object ||
            dg_strings_have(&states, dg_spelling(review->terms, fact.object)))
            continue;
        dg_error error;
        dg_fail_at(&error, clause->place,
                   "%s is not a state of the hub; use active, inactive, suspended or error, and "
                   "for storage online or offline",
                   dg_review_name(review, fact.object));
        dg_tolerate(&error);
    }
}

void dg_review_states(const dg_review *review)
{
    const dg_mapping *mapping = review->mapping;
    dg_term_list properties = {0};
    DG_EACH_MATCH (match, review->supplies.up, DG_TRUE, DG_NONE, DG_NONE)
        dg_terms_include(review->arena, &properties, match.triple.predicate);
    DG_EACH (kind, mapping->hub->categories)
        if (mapping->support[(*kind)->index].class)
            DG_EACH (property, properties)
                review_property(review, mapping->support[(*kind)->index].class, *property);
    DG_EACH (rule, mapping->up_rules)
        review_conclusions(review, rule);
}
