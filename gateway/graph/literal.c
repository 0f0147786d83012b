#include "graph/literal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* A kind's first entry is the datatype that it is written with. */
static const struct {
    const char *iri;
    dg_term_kind kind;
} DATATYPES[] = {
    {DG_XSD "string", DG_STRING},
    {DG_XSD "boolean", DG_BOOLEAN},
    {DG_XSD "double", DG_REAL},
    {DG_XSD "decimal", DG_REAL},
    {DG_XSD "float", DG_REAL},
    {DG_XSD "integer", DG_INTEGER},
    {DG_XSD "long", DG_INTEGER},
    {DG_XSD "int", DG_INTEGER},
    {DG_XSD "short", DG_INTEGER},
    {DG_XSD "byte", DG_INTEGER},
    {DG_XSD "unsignedLong", DG_INTEGER},
    {DG_XSD "unsignedInt", DG_INTEGER},
    {DG_XSD "unsignedShort", DG_INTEGER},
    {DG_XSD "unsignedByte", DG_INTEGER},
    {DG_XSD "positiveInteger", DG_INTEGER},
    {DG_XSD "negativeInteger", DG_INTEGER},
    {DG_XSD "nonPositiveInteger", DG_INTEGER},
    {DG_XSD "nonNegativeInteger", DG_INTEGER},
};

dg_term_kind dg_datatype_kind(const char *datatype)
{
    for (size_t i = 0; i < DG_COUNT(DATATYPES); i++)
        if (dg_same(DATATYPES[i].iri, datatype))
            return DATATYPES[i].kind;
    return DG_LITERAL;
}

const char *dg_datatype_of(const dg_terms *terms, dg_term term)
{
    const dg_value *value = dg_value_of(terms, term);
    if (value->kind == DG_LITERAL && dg_kind_of(terms, value->qualifier) == DG_IRI)
        return dg_spelling(terms, value->qualifier);
    for (size_t i = 0; i < DG_COUNT(DATATYPES); i++)
        if (DATATYPES[i].kind == value->kind)
            return DATATYPES[i].iri;
    return NULL;
}

static dg_term read_number(dg_terms *terms, const char *lexical, dg_term_kind kind)
{
    /* strtod would also take spaces, hexadecimal and words. */
    if (!*lexical || lexical[strspn(lexical, "0123456789+-.eE")])
        return DG_NONE;
    char *end = NULL;
    if (kind == DG_REAL) {
        double real = strtod(lexical, &end);
        return *end || !isfinite(real) ? DG_NONE : dg_real(terms, real);
    }
    errno = 0;
    int64_t integer = strtoll(lexical, &end, 10);
    return *end || errno ? DG_NONE : dg_integer(terms, integer);
}

static dg_term read_boolean(const char *lexical)
{
    if (dg_same(lexical, "true") || dg_same(lexical, "1"))
        return DG_TRUE;
    return dg_same(lexical, "false") || dg_same(lexical, "0") ? DG_FALSE : DG_NONE;
}

dg_term dg_typed_literal(dg_terms *terms, const char *lexical, const char *datatype)
{
    dg_term_kind kind = dg_datatype_kind(datatype);
    dg_term term = kind == DG_STRING    ? dg_string(terms, dg_text_of(lexical))
                   : kind == DG_BOOLEAN ? read_boolean(lexical)
                   : kind == DG_LITERAL ? DG_NONE
                                        : read_number(terms, lexical, kind);
    if (term)
        return term;
    dg_value other = {DG_LITERAL, dg_iri(terms, datatype), dg_text_of(lexical), {0}};
    return dg_intern(terms, &other);
}
