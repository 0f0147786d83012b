#include "enact/narrowing.h"

#include "rules/conclusions.h"

#include <ctype.h>

/* How many rules back a property is traced, before it is taken to be possible. */
enum {
    DEEPEST = 3
};

typedef struct {
    const dg_mapping *mapping;
    dg_term class;
    const dg_terms *terms;
    dg_arena *arena;
} narrower;

static bool same_variable(dg_operand one, dg_operand other)
{
    return !one.constant && !other.constant && one.variable == other.variable;
}

static bool is_read(const narrower *self, dg_term property)
{
    DG_EACH (selector, self->mapping->selectors)
        DG_EACH (record, *dg_reading_outlines(selector->read->reading))
            if (record->class == self->class && dg_terms_have(&record->properties, property))
                return true;
    return false;
}

static bool is_about(const dg_clause *clause, dg_conclusion concluded)
{
    return clause->kind == DG_PATTERN &&
           same_variable(clause->operands.items[0], concluded.subject);
}

static bool may_apply(const narrower *self, dg_conclusion concluded, unsigned depth);

static bool is_concluded(const narrower *self, dg_term property, dg_term value, unsigned depth)
{
    dg_conclusions ways = dg_conclusions_of(self->mapping->up, property, value, self->arena);
    DG_EACH (way, ways)
        if (depth == DEEPEST || may_apply(self, *way, depth + 1))
            return true;
    return false;
}

/* Whether a resource of the kind could have this value, or with DG_NONE any. */
static bool may_have(const narrower *self, dg_term property, dg_term value, unsigned depth)
{
    bool is_given = property == RDF_TYPE ? !value || value == self->class
                                         : !property || is_read(self, property);
    return is_given || is_concluded(self, property, value, depth);
}

/* Whether the rule could conclude this of a resource of the kind. */
static bool may_apply(const narrower *self, dg_conclusion concluded, unsigned depth)
{
    DG_EACH (clause, concluded.rule->body)
        if (is_about(clause, concluded) && !may_have(self, clause->operands.items[1].constant,
                                                     clause->operands.items[2].constant, depth))
            return false;
    return true;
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
    bool whole =
        count_reads(selector) >= count_reads(dg_selector_find(selectors, self->class, DG_NONE));
    return whole && !is_concluded(self, property, DG_NONE, 0) ? selector : NULL;
}

/* False if the rule may give the value to a resource that no query would bring. */
static bool cover(const narrower *self, dg_conclusion concluded, dg_term value, dg_queries *queries)
{
    DG_EACH (clause, concluded.rule->body) {
        if (!is_about(clause, concluded))
            continue;
        dg_term property = clause->operands.items[1].constant;
        dg_operand object = clause->operands.items[2];
        dg_term needed = same_variable(object, concluded.object) ? value : object.constant;
        const dg_selector *selector = property ? selector_by(self, property) : NULL;
        if (selector && needed && is_plain(dg_spelling(self->terms, needed))) {
            dg_queries_include(self->arena, queries, (dg_query){selector, needed});
            return true;
        }
    }
    return false;
}

bool dg_narrow(const dg_mapping *mapping, const dg_category *kind, dg_term property, dg_term value,
               const dg_terms *terms, dg_arena *arena, dg_queries *queries)
{
    narrower self = {mapping, mapping->support[kind->index].class, terms, arena};
    if (kind->source || !self.class || is_read(&self, property))
        return false;
    dg_queries found = {0};
    dg_conclusions ways = dg_conclusions_of(mapping->up, property, value, arena);
    DG_EACH (way, ways)
        if (may_apply(&self, *way, 0) && !cover(&self, *way, value, &found))
            return false;
    /* With no rule at all, the value can only be one that the overlay holds. */
    DG_EACH (query, found)
        dg_queries_include(arena, queries, *query);
    return found.count;
}
