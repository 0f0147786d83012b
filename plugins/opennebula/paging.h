/* Pools in pages. The daemon pages by offset, which skips an object when an earlier one is deleted
 * meanwhile. So only the first page is asked for by offset, and the others as ranges of ids. */
#ifndef DG_OPENNEBULA_PAGING_H
#define DG_OPENNEBULA_PAGING_H

#include "opennebula/context.h"

#define DG_ONE_PAGE_SIZE "range.page"
#define DG_ONE_CURSOR "cursor"

/* The two parameters that select a page. */
typedef struct {
    long start, end;
} dg_one_range;

dg_one_range dg_one_range_of(const dg_one_context *context, const dg_plugin_call *call);

/* The cursor of the page after this one, or NULL. A malformed pool has none, and is left for the
 * gateway's reader to refuse. */
const char *dg_one_next_cursor(const dg_one_context *context, const dg_plugin_call *call,
                               dg_plugin_bytes pool);

#endif
