/* A price list: a CSV file in the columns of SkyPilot's catalog. */
#ifndef DG_BROKER_PRICE_LIST_H
#define DG_BROKER_PRICE_LIST_H

#include "base/error.h"

typedef struct dg_price_list dg_price_list;

typedef struct {
    const char *size, *region; /* the region is empty for a row that holds anywhere */
    double price;              /* NAN if its cell is empty */
    double gpus;
} dg_price_row;

/* Keeps only the rows of `regions`, unless there are none of those. */
const dg_price_list *dg_price_list_read(dg_arena *arena, const char *path,
                                        const dg_strings *regions, dg_error *error);

/* The dearest of a region's rows for this size, or NULL. `region` may be NULL, which will do for a
 * file of one region. */
const dg_price_row *dg_price_list_find(const dg_price_list *list, const char *size,
                                       const char *region);

#endif
