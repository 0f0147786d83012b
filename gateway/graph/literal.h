/* Typed literals as terms, so that a value is one term however it was spelled. */
#ifndef DG_GRAPH_LITERAL_H
#define DG_GRAPH_LITERAL_H

#include "graph/terms.h"

/* Integers of every XML Schema width become DG_INTEGER; decimals, floats and doubles DG_REAL;
 * strings and booleans their own kinds. Anything else, or a form that its type does not allow, or a
 * number that does not fit in 64 bits, is a DG_LITERAL. */
dg_term dg_typed_literal(dg_terms *terms, const char *lexical, const char *datatype);

/* The IRI of a literal's datatype. NULL for a node, and for a string with a language. */
const char *dg_datatype_of(const dg_terms *terms, dg_term term);

/* Whether the term is one of the datatype's values, as 7 is of xsd:byte and of xsd:decimal. */
bool dg_is_value_of(const dg_terms *terms, dg_term term, const char *datatype);

#endif
