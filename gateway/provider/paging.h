/* Paging: how a read's reply leads to the next, by a token, a link, a page number or an offset. */
#ifndef DG_PROVIDER_PAGING_H
#define DG_PROVIDER_PAGING_H

#include "graph/entry.h"
#include "wire/reading.h"

typedef enum {
    DG_UNPAGED,
    DG_PAGED_BY_TOKEN,         /* or by a link that is followed whole */
    DG_PAGED_BY_TOKEN_IN_LINK, /* the link's parameter of the input's name */
    DG_PAGED_BY_NUMBER,
    DG_PAGED_BY_OFFSET,
} dg_paging_style;

typedef struct {
    dg_paging_style style;
    const char *input; /* that asks for a page */
    size_t size;       /* a page with fewer records is the last; at least 1 */
} dg_paging;

/* Takes the words of a read, whose `reading` then captures what leads to the next page. `token` and
 * `input` are the mapping's, for a read that does not say; either may be NULL. */
bool dg_paging_read(dg_entry read, const dg_signature *signature, const char *token,
                    const char *input, dg_reading *reading, dg_paging *paging, dg_error *error);

/* The input's value for the first page, or NULL for none. */
const char *dg_first_page(const dg_paging *paging);

/* The same for the page after `page`, whose reply gave `captured`; NULL after the last. Fails if a
 * link lacks its token. */
bool dg_next_page(dg_arena *arena, const dg_paging *paging, const char *page, const char *captured,
                  const char **next);

#endif
