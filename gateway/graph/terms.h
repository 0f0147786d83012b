/* Terms: RDF nodes and values interned as integers, so that equal terms have equal ids.
 *
 * A table may lie over one frozen table. It then sees the frozen terms under their own ids and adds
 * the rest to its own arena. A term means something only in its table and in tables made from it.
 */
#ifndef DG_GRAPH_TERMS_H
#define DG_GRAPH_TERMS_H

#include "base/text.h"
#include "graph/vocabulary.h"

#include <stdint.h>

typedef uint32_t dg_term;
typedef DG_VECTOR(dg_term) dg_term_list;
typedef struct dg_terms dg_terms;

typedef enum {
    DG_IRI,
    DG_BLANK,
    DG_RESOURCE, /* a thing at a provider: its class is the qualifier, its native id the text */
    DG_STRING,
    DG_INTEGER,
    DG_REAL,
    DG_BOOLEAN,
    DG_LITERAL, /* any other: the qualifier is its datatype (an IRI) or language (a string) */
} dg_term_kind;

typedef struct {
    dg_term_kind kind;
    dg_term qualifier;
    dg_text
        text; /* NUL-terminated; a number's shortest form, "2" for 2.0; a blank's label, if any */
    union {
        int64_t integer;
        double real;
    };
} dg_value;

/* A table holding just the vocabulary. */
dg_terms *dg_terms_new(dg_arena *arena);
/* A flat copy that can grow and be frozen in turn. It takes no more memory than it needs. */
dg_terms *dg_terms_copy(dg_arena *arena, const dg_terms *original);
/* An empty table over `frozen`, which is flat and gains no terms while this one lives. */
dg_terms *dg_terms_over(dg_arena *arena, const dg_terms *frozen);

/* Numbers need no text. A blank needs a label, and is the same node wherever it has that label. */
dg_term dg_intern(dg_terms *terms, const dg_value *value);
/* The same without adding: DG_NONE if the table lacks the value. */
dg_term dg_terms_find(const dg_terms *terms, const dg_value *value);

dg_term dg_iri(dg_terms *terms, const char *iri);
dg_term dg_string(dg_terms *terms, dg_text text);
dg_term dg_integer(dg_terms *terms, int64_t integer);
dg_term dg_real(dg_terms *terms, double real);
dg_term dg_resource(dg_terms *terms, dg_term class, dg_text id);
/* A node unlike every other. It takes no memory. */
dg_term dg_blank(dg_terms *terms);

/* A term of the table `from` as a term of `terms`. Those of dg_blank keep their ids. */
dg_term dg_import(dg_terms *terms, const dg_terms *from, dg_term term);

/* How many bytes of text this table holds, apart from the frozen one's. */
size_t dg_terms_text_size(const dg_terms *terms);

/* Valid until the table next grows; the text is valid for the table's life. */
const dg_value *dg_value_of(const dg_terms *terms, dg_term term);

static inline dg_term_kind dg_kind_of(const dg_terms *terms, dg_term term)
{
    return dg_value_of(terms, term)->kind;
}

static inline const char *dg_spelling(const dg_terms *terms, dg_term term)
{
    return dg_value_of(terms, term)->text.data;
}

/* False unless the term is an integer or a real. */
bool dg_number_of(const dg_terms *terms, dg_term term, double *number);

static inline bool dg_terms_have(const dg_term_list *list, dg_term term)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == term)
            return true;
    return false;
}

/* Appends the term unless the list has it; says whether it did. */
bool dg_terms_include(dg_arena *arena, dg_term_list *list, dg_term term);

#endif
