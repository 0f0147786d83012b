#include "cli/heap.h"

#include "base/spares.h"

#include <event2/event.h>
#include <jansson.h>
#include <libxml/xmlmemory.h>
#include <malloc.h>

enum {
    MOST_HOARDED = 128 * 1024 * 1024,
};

void dg_heap_open(void)
{
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, MOST_HOARDED);
    event_set_mem_functions(dg_malloc, dg_realloc, dg_free);
    json_set_alloc_funcs(dg_malloc, dg_free);
    xmlMemSetup(dg_free, dg_malloc, dg_realloc, dg_strdup);
}

void dg_heap_hoard(void)
{
#ifndef __SANITIZE_ADDRESS__ /* which would miss a use of what has become a spare */
    dg_spares_keep();
#endif
}

void dg_heap_trim(void)
{
    dg_spares_drop();
    malloc_trim(0);
}
