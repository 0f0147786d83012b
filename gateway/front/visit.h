/* One authenticated OCCI request on its way through the front. */
#ifndef DG_FRONT_VISIT_H
#define DG_FRONT_VISIT_H

#include "enact/view.h"
#include "http/exchange.h"
#include "occi/rendering.h"

/* It lies in the exchange's arena, so replying ends it. */
typedef struct {
    dg_engine *engine;
    const dg_user *user;
    dg_exchange *exchange;
    dg_occi_message message;
    dg_rendering rendering;
    const dg_category *kind; /* from the path */
    const char *id;          /* from the path; NULL for a collection */
    const char *action;
    bool dry_run, boot_log;
} dg_visit;

typedef DG_VECTOR(dg_site *) dg_sites;

/* The user's providers, or just the one `named`. False, after replying, if the user lacks that. */
bool dg_visit_sites(const dg_visit *visit, const char *named, dg_sites *sites);

/* The provider in the path's id; or NULL, after replying. */
dg_site *dg_visit_site(const dg_visit *visit);

void dg_visit_reply(const dg_visit *visit, int status, const dg_occi_message *message);

/* Replies with a dressed entity, or that there is none. */
void dg_visit_reply_entity(const dg_visit *visit, const dg_view *view, dg_entity entity);

#endif
