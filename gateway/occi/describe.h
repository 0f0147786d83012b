/* From the hub's facts to OCCI messages. */
#ifndef DG_OCCI_DESCRIBE_H
#define DG_OCCI_DESCRIBE_H

#include "occi/hub.h"

typedef struct {
    dg_arena *arena; /* the message also borrows from the graph's terms */
    const dg_graph *graph;
} dg_describer;

/* Adds the entity's categories, links and attributes. Entities, link ends included, are known by
 * their occi:id; a link or a reference that lacks one is left out. */
void dg_describe(const dg_describer *describer, const dg_category *kind, dg_term node,
                 dg_occi_message *message);

/* ORIGIN/KIND/ID */
const char *dg_location(dg_arena *arena, const char *origin, const dg_category *kind,
                        const char *id);

#endif
