#include "wire/encoding.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

dg_encoding dg_encoding_of(const char *media_type)
{
    static const char *const PATTERNS[] = {
        [DG_AS_JSON] = "*[/+]@(json|[*])?(;*)",
        [DG_AS_XML] = "*[/+]xml?(;*)",
        [DG_AS_FORM] = "application/x-www-form-urlencoded?(;*)",
        [DG_AS_LINES] = "text/plain?(;*)",
    };
    if (!media_type || !strcmp(media_type, "application/json")) /* nearly every call's */
        return DG_AS_JSON;
    dg_encoding encoding = DG_AS_JSON;
    while (encoding < DG_AS_OTHER &&
           fnmatch(PATTERNS[encoding], media_type, FNM_EXTMATCH | FNM_CASEFOLD))
        encoding++;
    return encoding;
}

bool dg_is_one_line(const char *text)
{
    for (; *text; text++)
        if (iscntrl((unsigned char)*text) && *text != '\t')
            return false;
    return true;
}
