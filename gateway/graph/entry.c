#include "graph/entry.h"

#include "base/findings.h"

#include <stdio.h>

enum {
    LONGEST_WORD = 32
};

static dg_terms *terms_of(dg_entry entry)
{
    return dg_graph_terms(entry.document->graph);
}

static dg_term word_term(dg_entry entry, const char *word)
{
    char iri[sizeof DG_NAMESPACE + LONGEST_WORD];
    (void)snprintf(iri, sizeof iri, DG_NAMESPACE "%s", word);
    return dg_iri(terms_of(entry), iri);
}

dg_entries dg_entries_of(dg_arena *arena, const dg_turtle *document, const char *class)
{
    dg_entries entries = {0};
    dg_term type = word_term((dg_entry){arena, document, DG_NONE}, class);
    DG_EACH_MATCH (match, document->graph, DG_NONE, RDF_TYPE, type)
        DG_PUSH(arena, entries, {arena, document, match.triple.subject});
    return entries;
}

static bool has_type(const dg_terms *terms, dg_term value, dg_word_type type)
{
    dg_term_kind kind = dg_kind_of(terms, value);
    double number = 0;
    switch (type) {
    case DG_TAKES_TEXT:
        return kind == DG_STRING;
    case DG_TAKES_NUMBER:
        return dg_number_of(terms, value, &number) && number >= 0;
    case DG_TAKES_BOOLEAN:
        return kind == DG_BOOLEAN;
    case DG_TAKES_NAME:
        return kind == DG_IRI;
    default:
        return kind == DG_IRI || kind == DG_BLANK;
    }
}

static const char *name_of(dg_entry entry, dg_term node)
{
    entry.node = node;
    return dg_entry_name(entry);
}

static bool check_defined(dg_entry entry, const char *word, dg_term node, dg_error *error)
{
    const dg_graph *graph = entry.document->graph;
    if (dg_kind_of(terms_of(entry), node) != DG_IRI || dg_graph_has(graph, node, DG_NONE, DG_NONE))
        return true;
    dg_guess guess = {.written = dg_text_of(name_of(entry, node))};
    DG_EACH_MATCH (match, graph, DG_NONE, DG_NONE, DG_NONE)
        if (dg_kind_of(terms_of(entry), match.triple.subject) == DG_IRI)
            dg_guess_consider(&guess, name_of(entry, match.triple.subject));
    dg_fail_at(
        error,
        dg_turtle_place(entry.document, (dg_triple){entry.node, word_term(entry, word), node}),
        "this file does not define %s", guess.written.data);
    return dg_suggest(error, &guess);
}

static bool check_word(dg_entry entry, const dg_word *word, dg_error *error)
{
    static const char *const TYPES[] = {"a string",       "a number that is not negative",
                                        "true or false",  "a prefixed name",
                                        "a block in [ ]", "a block in [ ] or a name"};
    dg_term_list values = dg_entry_terms(entry, word->name);
    if (!values.count && word->use == DG_REQUIRED)
        return dg_fail_at(error, dg_entry_place(entry, word->name), "dg:%s is missing", word->name);
    if (values.count > 1 && word->use != DG_REPEATED)
        return dg_fail_at(error, dg_entry_place(entry, word->name), "dg:%s is given twice",
                          word->name);
    DG_EACH (value, values) {
        if (!has_type(terms_of(entry), *value, word->type))
            return dg_fail_at(error, dg_entry_place(entry, word->name), "dg:%s takes %s",
                              word->name, TYPES[word->type]);
        if (word->type == DG_TAKES_ENTRY && !check_defined(entry, word->name, *value, error))
            return false;
    }
    return true;
}

static bool refuse_word(const char *name, const dg_word *words, dg_place place, dg_error *error)
{
    dg_guess guess = {.written = dg_text_of(name)};
    for (const dg_word *word = words; word->name; word++)
        dg_guess_consider(&guess, word->name);
    dg_fail_at(error, place, "dg:%s has no meaning here", name);
    return dg_suggest(error, &guess);
}

bool dg_entry_check(dg_entry entry, const dg_word *words, dg_error *error)
{
    DG_EACH_MATCH (match, entry.document->graph, entry.node, DG_NONE, DG_NONE) {
        const char *name =
            dg_after(dg_spelling(terms_of(entry), match.triple.predicate), DG_NAMESPACE);
        const dg_word *word = words;
        while (name && word->name && !dg_same(word->name, name))
            word++;
        if (name && !word->name)
            return refuse_word(name, words, dg_turtle_place(entry.document, match.triple), error);
    }
    for (const dg_word *word = words; word->name; word++)
        if (!check_word(entry, word, error))
            return false;
    return true;
}

dg_term dg_entry_term(dg_entry entry, const char *word)
{
    return dg_graph_object(entry.document->graph, entry.node, word_term(entry, word));
}

const char *dg_entry_text(dg_entry entry, const char *word)
{
    dg_term value = dg_entry_term(entry, word);
    return value ? dg_spelling(terms_of(entry), value) : NULL;
}

double dg_entry_number(dg_entry entry, const char *word, double fallback)
{
    dg_number_of(terms_of(entry), dg_entry_term(entry, word), &fallback);
    return fallback;
}

bool dg_entry_flag(dg_entry entry, const char *word)
{
    return dg_entry_term(entry, word) == DG_TRUE;
}

dg_term_list dg_entry_terms(dg_entry entry, const char *word)
{
    dg_term_list values = {0};
    DG_EACH_MATCH (match, entry.document->graph, entry.node, word_term(entry, word), DG_NONE)
        DG_PUSH(entry.arena, values, match.triple.object);
    return values;
}

dg_strings dg_entry_texts(dg_entry entry, const char *word)
{
    dg_strings texts = {0};
    dg_term_list values = dg_entry_terms(entry, word);
    DG_EACH (value, values)
        DG_PUSH(entry.arena, texts, dg_spelling(terms_of(entry), *value));
    return texts;
}

dg_entries dg_entry_children(dg_entry entry, const char *word)
{
    dg_entries children = {0};
    dg_term_list values = dg_entry_terms(entry, word);
    DG_EACH (value, values)
        DG_PUSH(entry.arena, children, {entry.arena, entry.document, *value});
    return children;
}

const char *dg_entry_name(dg_entry entry)
{
    const char *iri = dg_spelling(terms_of(entry), entry.node);
    const char *hash = strrchr(iri, '#');
    return hash ? hash + 1 : iri;
}

dg_place dg_entry_place(dg_entry entry, const char *word)
{
    dg_term value = dg_entry_term(entry, word);
    dg_term predicate = value ? word_term(entry, word) : DG_NONE;
    return dg_turtle_place(entry.document, (dg_triple){entry.node, predicate, value});
}
