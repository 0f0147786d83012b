/* Finds the line of a document on which a triple was written.
 *
 * raptor2 tells only the line of a statement's last prefixed name. That narrows the search to the
 * statement, in which the predicate's name and then the object's text are looked for. */
#ifndef DG_GRAPH_LINES_H
#define DG_GRAPH_LINES_H

#include "graph/graph.h"

typedef struct dg_turtle_lines dg_turtle_lines;

/* Borrows the document's text. */
dg_turtle_lines *dg_lines_new(dg_arena *arena, const char *text);

/* Takes triples in the order in which they are parsed, each with the line that raptor2 tells. */
void dg_lines_add(dg_turtle_lines *lines, const dg_terms *terms, dg_triple triple, int told);
/* Follows the last triple. */
void dg_lines_finish(dg_turtle_lines *lines);

/* 0 for a triple that was not added. */
int dg_lines_find(const dg_turtle_lines *lines, const dg_terms *terms, dg_triple triple);

#endif
