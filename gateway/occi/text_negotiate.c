/* Content negotiation, after RFC 9110, section 12.5.1. */
#include "occi/text.h"

#include <stdlib.h>
#include <strings.h>

typedef enum {
    UNMATCHED,
    ANY_TYPE,
    ANY_TEXT,
    EXACT,
} precision;

/* What the most precise range that matches a rendering says of it. */
typedef struct {
    precision precision;
    double quality;
    const char *position; /* in the header */
} preference;

static bool range_is(dg_text range, const char *type)
{
    return range.size == strlen(type) && !strncasecmp(range.data, type, range.size);
}

static precision match(dg_text range, dg_rendering rendering)
{
    static const char *const TYPES[] = {[DG_TEXT_PLAIN] = "text/plain",
                                        [DG_TEXT_OCCI] = "text/occi",
                                        [DG_TEXT_URI_LIST] = "text/uri-list"};
    if (range_is(range, TYPES[rendering]) ||
        (rendering == DG_TEXT_PLAIN && range_is(range, "text/occi+plain")))
        return EXACT;
    if (range_is(range, "text/*"))
        return ANY_TEXT;
    return range_is(range, "*/*") ? ANY_TYPE : UNMATCHED;
}

static double quality_of(const char *item)
{
    for (item += strcspn(item, ";,"); *item == ';'; item += strcspn(item, ";,")) {
        item += strspn(item, "; \t");
        if (!strncasecmp(item, "q=", 2))
            return strtod(item + 2, NULL);
    }
    return 1;
}

static preference preference_for(const char *accept, dg_rendering rendering)
{
    preference found = {UNMATCHED, 0, accept};
    for (const char *item = accept; *item; item += strcspn(item, ",")) {
        item += strspn(item, ", \t");
        precision matched = match((dg_text){item, strcspn(item, ";, \t")}, rendering);
        if (matched > found.precision || (matched == EXACT && quality_of(item) > found.quality))
            found = (preference){matched, quality_of(item), item};
    }
    return found;
}

static bool outranks(preference a, preference b)
{
    if (a.quality != b.quality)
        return a.quality > b.quality;
    return a.precision != b.precision ? a.precision > b.precision : a.position < b.position;
}

bool dg_occi_negotiate(const char *accept, bool collection, dg_rendering *rendering)
{
    *rendering = DG_TEXT_PLAIN;
    if (!accept || !*accept || dg_same(accept, "*/*"))
        return true;
    preference best = {UNMATCHED, 0, accept};
    for (dg_rendering each = DG_TEXT_PLAIN; each <= DG_TEXT_URI_LIST; each++) {
        if (dg_occi_shows_members(each))
            continue;
        preference candidate = preference_for(accept, each);
        bool competes = each != DG_TEXT_URI_LIST || collection || best.precision == UNMATCHED;
        if (competes && candidate.quality > 0 && outranks(candidate, best)) {
            best = candidate;
            *rendering = each;
        }
    }
    return best.precision != UNMATCHED;
}
