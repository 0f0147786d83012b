#include "occi/rendering.h"

#include "occi/text.h"

#include <strings.h>

static const char *header(const dg_pairs *headers, const char *name)
{
    DG_EACH (each, *headers)
        if (!strcasecmp(each->name, name))
            return each->value;
    return "";
}

bool dg_occi_choose(const dg_pairs *headers, dg_occi_form form, dg_rendering *rendering)
{
    return dg_occi_negotiate(header(headers, "Accept"), form == DG_OCCI_COLLECTION, rendering);
}

bool dg_occi_can_read(const dg_pairs *headers, dg_text body)
{
    const char *type = header(headers, "Content-Type");
    return !body.size || !*type || strcasestr(type, "text/") ||
           strcasestr(type, "x-www-form-urlencoded");
}

bool dg_occi_read(dg_arena *arena, const dg_pairs *headers, dg_text body, dg_occi_message *message,
                  dg_error *error)
{
    if (!dg_occi_parse_headers(arena, headers, message, error))
        return false;
    if (strcasestr(header(headers, "Content-Type"), "text/uri-list"))
        return dg_occi_parse_uri_list(arena, body, message, error);
    return dg_text_is(body, "OK") || dg_occi_parse_body(arena, body, message, error);
}

void dg_occi_write(const dg_occi_message *message, dg_occi_style style, dg_pairs *headers,
                   dg_buffer *body)
{
    dg_occi_render(message, style.rendering, headers, body);
}
