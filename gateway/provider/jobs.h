/* Jobs: the records in which a provider reports on a change that it has accepted. A mapping's
 * dg:jobs are the templates that find them in the replies to its actions. */
#ifndef DG_PROVIDER_JOBS_H
#define DG_PROVIDER_JOBS_H

#include "provider/mapping.h"

/* Adds to an action's reading the templates that its reply has a place for. */
bool dg_jobs_read(dg_entry manifest, const dg_signature *signature, dg_reading *reading,
                  dg_error *error);

/* Refuses a template that fits no action's reply, or whose jobs no read finds. */
bool dg_jobs_check(dg_entry manifest, const dg_mapping *mapping, dg_error *error);

#endif
