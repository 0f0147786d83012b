/* Reads back what graph/notation.h writes as N-Triples, resources included. */
#ifndef DG_GRAPH_NTRIPLES_H
#define DG_GRAPH_NTRIPLES_H

#include "graph/terms.h"

/* The term at `*text`, which is moved past it and the spaces after it; DG_NONE if there is none. An
 * IRI that the table lacks is a resource if it starts with one that the table has. Every blank gets
 * a label. */
dg_term dg_read_nterm(dg_arena *scratch, dg_terms *terms, const char **text);

#endif
