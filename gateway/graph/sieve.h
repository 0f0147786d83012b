/* A sieve: a set of terms that may seem to hold some that it does not. A zeroed one is empty. */
#ifndef DG_GRAPH_SIEVE_H
#define DG_GRAPH_SIEVE_H

#include "graph/graph.h"

enum {
    DG_SIEVE_WORDS = 8
};

typedef struct {
    uint64_t words[DG_SIEVE_WORDS];
} dg_sieve;

static inline void dg_sieve_add(dg_sieve *sieve, dg_term term)
{
    sieve->words[term / 64 % DG_SIEVE_WORDS] |= UINT64_C(1) << term % 64;
}

/* Only the term's lowest 16 bits count. */
static inline bool dg_sieve_may_have(const dg_sieve *sieve, dg_term term)
{
    return sieve->words[term / 64 % DG_SIEVE_WORDS] >> term % 64 & 1;
}

/* The predicates and the classes of all its layers. The sieve grows with the graph. */
const dg_sieve *dg_graph_vocabulary(const dg_graph *graph);

#endif
