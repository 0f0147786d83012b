/* What the front can do with a visit. Each replies, now or later. */
#ifndef DG_FRONT_ROUTES_H
#define DG_FRONT_ROUTES_H

#include "front/visit.h"
#include "occi/request.h"

#define DG_OPERATION_HEADER "Dragoman-Operation"

/* The query interface. A provider whose catalog cannot be had only lacks its templates. */
void dg_serve_model(dg_visit *visit);
/* Defines or removes the user's own mixins, all or none. */
void dg_serve_definitions(dg_visit *visit);

void dg_serve_entity(dg_visit *visit);
void dg_serve_boot_log(dg_visit *visit);
void dg_serve_change(dg_visit *visit, dg_intent intent);
/* A full update or, where the path is the user's to choose and has no entity, a create. */
void dg_serve_put(dg_visit *visit);

/* A create that names no provider goes to the best offer. `path` may be NULL. */
void dg_serve_create(dg_visit *visit, const char *path);
/* The target's kind, or the one that the request names. NULL after replying. */
const dg_category *dg_kind_to_create(const dg_visit *visit);

void dg_serve_list(dg_visit *visit);
/* Lists these, and not the target. */
void dg_serve_listed(dg_visit *visit, dg_handles entities);
void dg_serve_collection_delete(dg_visit *visit);
void dg_serve_collection_action(dg_visit *visit);

/* Changes which entities have one of the user's own mixins. */
void dg_serve_tagging(dg_visit *visit);
/* Gives the listed entities one of the gateway's mixins, such as a size. */
void dg_serve_association(dg_visit *visit);

#endif
