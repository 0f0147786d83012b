#include "graph/literal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *iri;
    dg_term_kind kind;
    int64_t lowest, highest;
} known_type;

/* A kind's first entry is the datatype that it is written with. */
static const known_type DATATYPES[] = {
    {DG_XSD "string", DG_STRING, 0, 0},
    {DG_XSD "boolean", DG_BOOLEAN, 0, 0},
    {DG_XSD "double", DG_REAL, 0, 0},
    {DG_XSD "decimal", DG_REAL, 0, 0},
    {DG_XSD "float", DG_REAL, 0, 0},
    {DG_XSD "integer", DG_INTEGER, INT64_MIN, INT64_MAX},
    {DG_XSD "long", DG_INTEGER, INT64_MIN, INT64_MAX},
    {DG_XSD "int", DG_INTEGER, INT32_MIN, INT32_MAX},
    {DG_XSD "short", DG_INTEGER, INT16_MIN, INT16_MAX},
    {DG_XSD "byte", DG_INTEGER, INT8_MIN, INT8_MAX},
    {DG_XSD "unsignedLong", DG_INTEGER, 0, INT64_MAX},
    {DG_XSD "unsignedInt", DG_INTEGER, 0, UINT32_MAX},
    {DG_XSD "unsignedShort", DG_INTEGER, 0, UINT16_MAX},
    {DG_XSD "unsignedByte", DG_INTEGER, 0, UINT8_MAX},
    {DG_XSD "positiveInteger", DG_INTEGER, 1, INT64_MAX},
    {DG_XSD "negativeInteger", DG_INTEGER, INT64_MIN, -1},
    {DG_XSD "nonPositiveInteger", DG_INTEGER, INT64_MIN, 0},
    {DG_XSD "nonNegativeInteger", DG_INTEGER, 0, INT64_MAX},
};

static const known_type *find_type(const char *datatype)
{
    for (size_t i = 0; i < DG_COUNT(DATATYPES); i++)
        if (dg_same(DATATYPES[i].iri, datatype))
            return &DATATYPES[i];
    return NULL;
}

bool dg_is_value_of(const dg_terms *terms, dg_term term, const char *datatype)
{
    const known_type *type = find_type(datatype);
    const dg_value *value = dg_value_of(terms, term);
    if (!type)
        return dg_same(dg_datatype_of(terms, term), datatype);
    if (value->kind != DG_INTEGER)
        return value->kind == type->kind;
    if (type->kind != DG_INTEGER)
        return dg_same(datatype, DG_XSD "decimal");
    return value->integer >= type->lowest && value->integer <= type->highest;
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
    const known_type *type = find_type(datatype);
    dg_term_kind kind = type ? type->kind : DG_LITERAL;
    dg_term term = kind == DG_STRING    ? dg_string(terms, dg_text_of(lexical))
                   : kind == DG_BOOLEAN ? read_boolean(lexical)
                   : kind == DG_LITERAL ? DG_NONE
                                        : read_number(terms, lexical, kind);
    if (term)
        return term;
    dg_value other = {DG_LITERAL, dg_iri(terms, datatype), dg_text_of(lexical), {0}};
    return dg_intern(terms, &other);
}
