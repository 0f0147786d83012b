/* Content negotiation, after RFC 9110, section 12.5.1. */
#include "occi/rendering.h"

#include <stdlib.h>
#include <strings.h>

typedef enum {
    UNMATCHED,
    ANY_TYPE,
    ANY_SUBTYPE,
    EXACT,
} precision;

/* What the most precise range that matches a rendering says of it. */
typedef struct {
    precision precision;
    double quality;
    size_t position; /* among the ranges */
} preference;

static const struct offer {
    const char *type, *alias, *family;
} OFFERS[] = {
    [DG_TEXT_PLAIN] = {"text/plain", "text/occi+plain", "text/*"},
    [DG_TEXT_OCCI] = {"text/occi", NULL, "text/*"},
    [DG_OCCI_JSON] = {"application/occi+json", "application/json", "application/*"},
    [DG_TEXT_TURTLE] = {"text/turtle", NULL, "text/*"},
    [DG_TEXT_URI_LIST] = {"text/uri-list", NULL, "text/*"},
};

static bool range_is(dg_text range, const char *type)
{
    return type && range.size == strlen(type) && !strncasecmp(range.data, type, range.size);
}

static precision match(dg_text range, const struct offer *offer)
{
    if (range_is(range, offer->type) || range_is(range, offer->alias))
        return EXACT;
    if (range_is(range, offer->family))
        return ANY_SUBTYPE;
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

/* Adds one Accept header's ranges to the preferences, and counts them. */
static void weigh(const char *accept, preference *preferences, size_t *ranges)
{
    for (const char *item = accept; *item; item += strcspn(item, ","), ++*ranges) {
        item += strspn(item, ", \t");
        dg_text range = {item, strcspn(item, ";, \t")};
        double quality = quality_of(item);
        for (size_t i = 0; i < DG_COUNT(OFFERS); i++) {
            precision matched = match(range, &OFFERS[i]);
            if (matched > preferences[i].precision ||
                (matched == EXACT && quality > preferences[i].quality))
                preferences[i] = (preference){matched, quality, *ranges};
        }
    }
}

static bool outranks(preference a, preference b)
{
    if (a.quality != b.quality)
        return a.quality > b.quality;
    return a.precision != b.precision ? a.precision > b.precision : a.position < b.position;
}

bool dg_occi_choose(const dg_pairs *headers, dg_occi_form form, dg_rendering *rendering)
{
    preference preferences[DG_COUNT(OFFERS)] = {0};
    size_t ranges = 0;
    const char *agent = "";
    DG_EACH (header, *headers) {
        if (!strcasecmp(header->name, "Accept"))
            weigh(header->value, preferences, &ranges);
        else if (!strcasecmp(header->name, "User-Agent"))
            agent = header->value;
    }
    preference best = {0};
    *rendering = DG_TEXT_PLAIN;
    for (dg_rendering each = 0; each < DG_COUNT(OFFERS); each++) {
        bool competes =
            each != DG_TEXT_URI_LIST || form == DG_OCCI_COLLECTION || best.precision == UNMATCHED;
        if (competes && preferences[each].quality > 0 && outranks(preferences[each], best)) {
            best = preferences[each];
            *rendering = each;
        }
    }
    if (*rendering <= DG_OCCI_JSON && strstr(agent, "rOCCI-core/4."))
        *rendering += DG_ROCCI_PLAIN;
    return !ranges || best.precision != UNMATCHED;
}
