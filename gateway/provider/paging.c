#include "provider/paging.h"

#include "wire/spell.h"
#include "wire/url.h"

#include <stdlib.h>

static bool check_one_style(dg_entry read, dg_error *error)
{
    static const char *const STYLES[] = {"pageToken", "nextLink", "pageNumber", "pageOffset"};
    const char *first = NULL;
    for (size_t i = 0; i < DG_COUNT(STYLES); i++) {
        if (!dg_entry_text(read, STYLES[i]))
            continue;
        if (first)
            return dg_fail_at(error, dg_entry_place(read, STYLES[i]),
                              "dg:%s and dg:%s are two ways to page; give one", first, STYLES[i]);
        first = STYLES[i];
    }
    return true;
}

static bool read_counted(dg_entry read, const dg_signature *signature, dg_reading *reading,
                         dg_paging *paging, dg_error *error)
{
    bool by_number = dg_entry_text(read, "pageNumber");
    const char *word = by_number ? "pageNumber" : "pageOffset";
    double size = dg_entry_number(read, "pageSize", 1);
    *paging = (dg_paging){by_number ? DG_PAGED_BY_NUMBER : DG_PAGED_BY_OFFSET,
                          dg_entry_text(read, word), size < 1 ? 1 : (size_t)size};
    dg_reading_count(reading);
    return dg_input_check(signature, paging->input, dg_entry_place(read, word), error);
}

bool dg_paging_read(dg_entry read, const dg_signature *signature, const char *token,
                    const char *input, dg_reading *reading, dg_paging *paging, dg_error *error)
{
    if (!check_one_style(read, error))
        return false;
    if (dg_entry_text(read, "pageNumber") || dg_entry_text(read, "pageOffset"))
        return read_counted(read, signature, reading, paging, error);
    bool by_link = dg_entry_text(read, "nextLink");
    const char *word = by_link ? "nextLink" : "pageToken", *path = dg_entry_text(read, word);
    if (!path && (!token || !dg_reply_may_have(signature, token)))
        return true;
    dg_place place = dg_entry_place(read, path ? word : "records");
    if (dg_entry_text(read, "pageInput"))
        input = dg_entry_text(read, "pageInput");
    if (!input && (!by_link || !signature->rest.method))
        return dg_fail_at(error, place, "dg:%s needs dg:pageInput", word);
    *paging = (dg_paging){.style = by_link && input ? DG_PAGED_BY_TOKEN_IN_LINK : DG_PAGED_BY_TOKEN,
                          .input = input ? input : DG_LINK_INPUT};
    return (!input || dg_input_check(signature, input, place, error)) &&
           dg_reading_capture(reading, path ? path : token, place, error);
}

const char *dg_first_page(const dg_paging *paging)
{
    return paging->style == DG_PAGED_BY_NUMBER   ? "1"
           : paging->style == DG_PAGED_BY_OFFSET ? "0"
                                                 : NULL;
}

static const char *next_by_count(dg_arena *arena, const dg_paging *paging, const char *page,
                                 size_t count)
{
    size_t step = paging->style == DG_PAGED_BY_OFFSET ? count : 1;
    return count < paging->size ? NULL : dg_format(arena, "%lu", strtoul(page, NULL, 10) + step);
}

bool dg_next_page(dg_arena *arena, const dg_paging *paging, const char *page, const char *captured,
                  const char **next)
{
    *next = NULL;
    if (!captured)
        return true;
    if (paging->style == DG_PAGED_BY_TOKEN_IN_LINK)
        return (*next = dg_link_parameter(arena, captured, paging->input));
    *next = paging->style == DG_PAGED_BY_TOKEN
                ? dg_copy(arena, captured)
                : next_by_count(arena, paging, page, strtoul(captured, NULL, 10));
    return true;
}
