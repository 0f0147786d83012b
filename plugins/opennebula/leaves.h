/* Walks an XML document's leaves, the elements without children. It builds no tree, since a pool
 * is megabytes of text. */
#ifndef DG_OPENNEBULA_LEAVES_H
#define DG_OPENNEBULA_LEAVES_H

#include "opennebula/context.h"

enum {
    DG_ONE_MAX_DEPTH = 32
};

typedef struct {
    const char *names[DG_ONE_MAX_DEPTH]; /* from the root to the leaf; valid during the visit */
    size_t depth;
    dg_plugin_bytes text; /* followed by a NUL; lasts as long as the scope */
} dg_one_leaf;

typedef void dg_one_visitor(void *state, const dg_one_leaf *leaf);

/* False if the document is malformed, too deep, or has a DOCTYPE. */
bool dg_one_walk(const dg_one_context *context, dg_plugin_bytes document, dg_one_visitor *visit,
                 void *state);

#endif
