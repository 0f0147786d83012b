#include "opennebula/text.h"

#include <libxml/chvalid.h>
#include <libxml/xmlstring.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_CHARACTER = 4, /* bytes; the daemon's XML-RPC library takes only shorter ones */
};

const char *dg_one_flaw_on_wire(const char *text)
{
    while (*text) {
        int size = (int)strnlen(text, LONGEST_CHARACTER);
        int character = xmlGetUTF8Char((const xmlChar *)text, &size);
        if (size == LONGEST_CHARACTER)
            return "a character above U+FFFF";
        if (!xmlIsCharQ(character))
            return "a control character or bad UTF-8";
        text += size;
    }
    return NULL;
}

/* The daemon stores values in CDATA sections without escaping, and some versions trim them. */
const char *dg_one_flaw_in_value(const char *text)
{
    if (strstr(text, "]]>"))
        return "]]>";
    if (*text && (xmlIsBlank_ch(*text) || xmlIsBlank_ch(text[strlen(text) - 1])))
        return "outer white space";
    return dg_one_flaw_on_wire(text);
}

/* The first expands to any attribute of the account; the second starts another variable. */
const char *dg_one_flaw_in_context(const char *text)
{
    if (strchr(text, '$'))
        return "$";
    return strstr(text, "@^_^@") ? "@^_^@" : dg_one_flaw_in_value(text);
}

bool dg_one_read_int(const char *text, long *number)
{
    char plain[sizeof "-2147483648"];
    *number = strtol(text, NULL, 10);
    return *number >= INT32_MIN && *number <= INT32_MAX &&
           snprintf(plain, sizeof plain, "%ld", *number) > 0 && !strcmp(plain, text);
}
