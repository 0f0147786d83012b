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

const char *dg_review_clause(const dg_review *review, const dg_strings *variables,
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

void dg_review_report(const dg_review *review, const dg_supply *supply, dg_triple needed,
                      const char *advice, dg_error *error)
{
    bool of_value = needed.object && dg_supply_has(supply, needed.predicate, DG_NONE);
    const char *written = dg_review_name(review, of_value ? needed.object : needed.predicate);
    dg_guess guess = {.written = dg_text_of(without_prefix(written))};
    const char *meant = NULL;
    DG_EACH_MATCH (match, supply, DG_TRUE, of_value ? needed.predicate : DG_NONE, DG_NONE) {
        const char *name =
            dg_review_name(review, of_value ? match.triple.object : match.triple.predicate);
        /* Of two that are as near, the one with the written prefix is meant. */
        bool has_prefix = !strncmp(name, written, (size_t)(without_prefix(written) - written));
        dg_guess_consider(&guess, without_prefix(name));
        if (guess.best == without_prefix(name) ||
            (has_prefix && dg_same(guess.best, without_prefix(name))))
            meant = name;
    }
    guess.best = meant;
    if (meant)
        dg_suggest(error, &guess);
    else
        dg_fail(error, DG_INVALID, "%s; %s", error->message, advice);
    dg_tolerate(error);
}

bool dg_review_owns(const dg_review *review, dg_place place)
{
    return dg_after(place.file, dg_concat(review->arena, review->mapping->folder, "/", ""));
}

void dg_review_negation(const dg_review *review, const dg_supply *supply,
                        const dg_strings *variables, const dg_clause *clause)
{
    DG_EACH (inner, clause->negated) {
        dg_review_negation(review, supply, variables, inner);
        dg_triple banned = {.predicate = dg_pattern_constants(inner).predicate};
        if (!banned.predicate || banned.predicate == review->mapping->domain->identity ||
            dg_supply_has(supply, banned.predicate, DG_NONE) ||
            !dg_review_owns(review, clause->place))
            continue;
        dg_error error;
        dg_fail_at(&error, clause->place, "%s always holds: nothing gives %s",
                   dg_review_clause(review, variables, clause),
                   dg_review_name(review, banned.predicate));
        dg_review_report(review, supply, banned, "read it or conclude it, or remove the test",
                         &error);
    }
}
