#include "enact/narrowing.h"

#include "rules/conclusions.h"

#include <ctype.h>

typedef struct {
    const dg_mapping *mapping;
    const dg_category *kind;
    dg_term class;
    const dg_terms *terms;
    dg_arena *arena;
} narrower;

static bool same_variable(dg_operand one, dg_operand other)
{
    return !one.constant && !other.constant && one.variable == other.variable;
}

static bool is_concluded(const narrower *self, dg_term property, dg_term value)
{
    return dg_conclusions_of(self->mapping->up, property, value, self->arena).count;
}

static bool is_read(const narrower *self, dg_term property)
{
    DG_EACH (selector, self->mapping->selectors)
        DG_EACH (record, *dg_reading_outlines(selector->read->reading))
            if (record->class == self->class && dg_terms_have(&record->properties, property))
                return true;
    return false;
}

/* Whether a resource of the kind could have this value, or with DG_NONE any. */
static bool may_have(const narrower *self, dg_term property, dg_term value)
{
    if (property != RDF_TYPE)
        return !property || is_read(self, property) || is_concluded(self, property, value);
    DG_EACH (kind, self->mapping->hub->categories)
        if ((*kind)->node == value)
            return *kind == self->kind;
    return !value || value == self->class || is_concluded(self, property, value);
}

/* A provider may take any other character for part of a pattern, and then leave out too much. */
static bool is_plain(const char *text)
{
    while (isalnum((unsigned char)*text) || (*text && strchr(" ._-/", *text)))
        text++;
    return !*text;
}

static size_t count_reads(const dg_selector *selector)
{
    size_t count = 0;
    for (; selector; selector = selector->companion)
        count++;
    return count;
}

/* One that brings along all that the whole list would, and whose property no rule adds to. */
static const dg_selector *selector_by(const narrower *self, dg_term property)
{
    const dg_selectors *selectors = &self->mapping->selectors;
    const dg_selector *selector = dg_selector_find(selectors, self->class, property);
    bool whole = count_reads(selector) >= count_reads(dg_selector_find(selectors, self->class, DG_NONE));
    return whole && !is_concluded(self, property, DG_NONE) ? selector : NULL;
}

/* False if the rule may give the value to a resource that no query would bring. */
static bool cover(const narrower *self, dg_conclusion concluded, dg_term value, dg_queries *queries)
{
    dg_query query = {0};
    DG_EACH (clause, concluded.rule->body) {
        const dg_operand *operands = clause->operands.items;
        if (clause->kind != DG_PATTERN || !same_variable(operands[0], concluded.subject))
            continue;
        dg_term property = operands[1].constant;
        dg_term needed = same_variable(operands[2], concluded.object) ? value : operands[2].constant;
        if (!may_have(self, property, operands[2].constant))
            return true;
        if (!query.selector && property && needed && is_plain(dg_spelling(self->terms, needed)))
            query = (dg_query){selector_by(self, property), needed};
    }
    if (query.selector)
        dg_queries_include(self->arena, queries, query);
    return query.selector;
}

bool dg_narrow(const dg_mapping *mapping, const dg_category *kind, dg_term property, dg_term value,
               const dg_terms *terms, dg_arena *arena, dg_queries *queries)
{
    narrower self = {mapping, kind, mapping->support[kind->index].class, terms, arena};
    if (kind->source || !self.class || is_read(&self, property))
        return false;
    dg_queries found = {0};
    dg_conclusions ways = dg_conclusions_of(mapping->up, property, value, arena);
    DG_EACH (way, ways)
        if (!cover(&self, *way, value, &found))
            return false;
    /* With no rule at all, the value can only be one that the overlay holds. */
    DG_EACH (query, found)
        dg_queries_include(arena, queries, *query);
    return found.count;
}
