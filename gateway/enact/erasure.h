/* Whether a value can be removed, as its mapping's rules and actions have it. */
#ifndef DG_ENACT_ERASURE_H
#define DG_ENACT_ERASURE_H

#include "enact/view.h"

/* True also where the rules make nothing of the removal, which is then the overlay's business. */
bool dg_can_erase(const dg_view *view, dg_entity entity, dg_term property);

#endif
