/* The query of a request's URL: an action, a dry run, a boot log or a page. */
#ifndef DG_FRONT_QUERY_H
#define DG_FRONT_QUERY_H

#include "front/visit.h"

/* Fills in the visit, whose target is known. What does not belong there is refused, so that a
 * mistyped ?dry-run is not taken for the real thing. */
bool dg_query_read(dg_visit *visit, dg_error *error);

/* Whether the reply is to have the item with this index in the whole. */
static inline bool dg_is_on_page(const dg_visit *visit, size_t index)
{
    return !visit->page || index / visit->page_size == visit->page - 1;
}

#endif
