/* Maps a request down: from the hub facts that it changes to what the provider must come to hold.
 * Only what follows from a changed fact is wanted; otherwise a rename would pick a cheaper size. */
#ifndef DG_PROVIDER_DOWNWARD_H
#define DG_PROVIDER_DOWNWARD_H

#include "provider/mapping.h"

typedef struct {
    dg_graph *graph; /* with all deductions */
    dg_triples wanted;
    dg_triples ignored;   /* the asked facts that led to nothing */
    dg_triples consulted; /* (node dg:consults property): what must have been read */
    const char *refusal;  /* a rule's, or NULL */
    dg_firings firings;   /* those that follow from the asked facts */
} dg_lowering;

/* `graph` holds what is known and stays; it gains the asked facts and the deductions. */
bool dg_map_down(const dg_mapping *mapping, dg_graph *graph, const dg_triples *asked,
                 dg_arena *arena, dg_lowering *lowering, dg_error *error);

#endif
