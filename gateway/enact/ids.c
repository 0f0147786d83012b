#include "enact/ids.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_NATIVE_ID = 255
};

static bool is_plain(char byte)
{
    return isalnum((unsigned char)byte) || byte == '-' || byte == '.';
}

const char *dg_id_extend(dg_arena *arena, const char *id, const char *native)
{
    char *extended = dg_alloc_raw(arena, strlen(id) + 3 * strlen(native) + sizeof "_");
    char *end = stpcpy(stpcpy(extended, id), "_");
    for (; *native; native++)
        if (is_plain(*native))
            *end++ = *native;
        else
            end += sprintf(end, "~%02X", (unsigned char)*native);
    *end = '\0';
    return extended;
}

const char *dg_id_alias(dg_arena *arena, const char *provider, const char *operation)
{
    return dg_concat(arena, provider, "__", operation);
}

dg_text dg_id_provider(const char *id)
{
    return (dg_text){id, strcspn(id, "_")};
}

const char *dg_id_native(dg_arena *arena, const char *id)
{
    const char *next = strchr(id, '_');
    size_t size = next ? strcspn(++next, "_") : 0;
    if (!size || size > LONGEST_NATIVE_ID)
        return NULL;
    char *native = dg_alloc(arena, size + 1);
    size_t length = 0;
    for (const char *end = next + size; next < end; next++) {
        if (is_plain(*next)) {
            native[length++] = *next;
            continue;
        }
        if (*next != '~' || !isxdigit((unsigned char)next[1]) || !isxdigit((unsigned char)next[2]))
            return NULL;
        native[length++] = (char)strtol((char[]){next[1], next[2], '\0'}, NULL, 16);
        next += 2;
    }
    return dg_is_text((dg_text){native, length}) ? native : NULL;
}
