/* What observations say of a wave's flights: reached, failed, or out of time. */
#ifndef DG_ENACT_LANDING_H
#define DG_ENACT_LANDING_H

#include "enact/work.h"

/* Lands the flights that the newest observation settles; says whether any is still out. */
bool dg_wave_review(dg_operation *operation);

/* Whether another observation would settle a flight. */
bool dg_wave_has_news(const dg_operation *operation, const dg_graph *observed, dg_arena *scratch);

#endif
