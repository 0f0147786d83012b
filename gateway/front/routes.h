/* What the front can do with a visit. Each replies, now or later. */
#ifndef DG_FRONT_ROUTES_H
#define DG_FRONT_ROUTES_H

#include "front/visit.h"
#include "occi/request.h"

/* The query interface. A provider whose catalog cannot be had only lacks its templates. */
void dg_serve_model(dg_visit *visit);

/* Asks the providers together; if one fails, so does the list. */
void dg_serve_list(dg_visit *visit);
void dg_serve_entity(dg_visit *visit);
void dg_serve_boot_log(dg_visit *visit);

/* A create that names no provider goes to the first that can serve it. */
void dg_serve_change(dg_visit *visit, dg_intent intent);

#endif
