/* An inspection: asks each provider for an application's assets, and puts them right by its
 * answers, in memory. To forget an asset that exists would orphan it and have it made twice, so one
 * that is not shown is asked for again by its id, and whatever is in doubt stays as last seen. */
#ifndef DG_DEPLOY_INSPECTION_H
#define DG_DEPLOY_INSPECTION_H

#include "deploy/assets.h"

typedef struct {
    dg_engine *engine;
    dg_assets *assets;
    bool only_machines; /* by their ids, rather than whole lists of each kind */
    /* A provider that shows nothing of the application, not even its network, is doubted if its
     * settings have changed. Where no user has asked it always is: it may have other credentials.
     * One that lacks anything is doubted if it is known to have another tenant's.
     */
    bool is_unattended;
    bool abandons; /* what is at a provider that is doubted, or no longer configured */
    /* `unread` has the cause for each provider that did not answer, or is doubted. This may run
     * before dg_inspect returns, and may free the assets' arena. */
    void (*done)(void *context, const dg_pairs *unread);
    void *context;
} dg_inspection;

void dg_inspect(const dg_inspection *order);

#endif
