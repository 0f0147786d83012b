#include "occi/rendering.h"

#include "occi/json.h"
#include "occi/rocci.h"
#include "occi/text.h"
#include "occi/turtle.h"

#include <strings.h>

typedef bool body_parser(dg_arena *arena, dg_text body, dg_occi_message *message, dg_error *error);

/* Clients mislabel their text or give a list of types, and curl calls it a form, so only what is
 * plainly something else gives NULL. */
static body_parser *parser_for(const dg_pairs *headers)
{
    static const struct {
        const char *part;
        body_parser *parse;
    } PARSERS[] = {{"application/occi+json", dg_occi_parse_json},
                   {"application/json", dg_occi_parse_json},
                   {"text/uri-list", dg_occi_parse_uri_list},
                   {"text/turtle", NULL},
                   {"text/", dg_occi_parse_body},
                   {"x-www-form-urlencoded", dg_occi_parse_body}};
    DG_EACH (header, *headers) {
        if (strcasecmp(header->name, "Content-Type") != 0)
            continue;
        for (size_t i = 0; i < DG_COUNT(PARSERS); i++)
            if (strcasestr(header->value, PARSERS[i].part))
                return PARSERS[i].parse;
        return NULL;
    }
    return dg_occi_parse_body;
}

bool dg_occi_can_read(const dg_pairs *headers, dg_text body)
{
    return !body.size || parser_for(headers);
}

static dg_text without_byte_order_mark(dg_text body)
{
    bool marked = body.size >= 3 && !memcmp(body.data, "\uFEFF", 3);
    return marked ? (dg_text){body.data + 3, body.size - 3} : body;
}

static bool read_body(dg_arena *arena, body_parser *parse, dg_text body, dg_occi_message *message,
                      dg_error *error)
{
    if (!body.size || dg_text_is(body, "OK")) /* as the body of text/occi may say */
        return true;
    return parse ? parse(arena, without_byte_order_mark(body), message, error)
                 : dg_fail(error, DG_INVALID, "Content-Type must be one of " DG_OCCI_READ_TYPES);
}

bool dg_occi_read(dg_arena *arena, const dg_pairs *headers, dg_text body, dg_occi_message *message,
                  dg_error *error)
{
    if (!dg_occi_parse_headers(arena, headers, message, error) ||
        !read_body(arena, parser_for(headers), body, message, error))
        return false;
    dg_rocci_restore(message);
    return true;
}

void dg_occi_write(const dg_occi_message *message, dg_occi_style style, dg_pairs *headers,
                   dg_buffer *body)
{
    static const char *const TYPES[] = {[DG_TEXT_PLAIN] = "text/plain; charset=utf-8",
                                        [DG_TEXT_OCCI] = "text/occi",
                                        [DG_OCCI_JSON] = "application/occi+json",
                                        [DG_TEXT_TURTLE] = "text/turtle; charset=utf-8",
                                        [DG_TEXT_URI_LIST] = "text/uri-list"};
    bool for_rocci = style.rendering >= DG_ROCCI_PLAIN;
    dg_rendering media = for_rocci ? style.rendering - DG_ROCCI_PLAIN : style.rendering;
    dg_occi_message shown =
        for_rocci ? dg_rocci_adapt(body->arena, *message, media == DG_TEXT_OCCI) : *message;
    DG_PUSH(body->arena, *headers, (dg_pair){"Content-Type", TYPES[media]});
    if (media == DG_OCCI_JSON)
        dg_occi_render_json(&shown, style, body);
    else if (media == DG_TEXT_TURTLE)
        dg_occi_render_turtle(&shown, style, body);
    else
        dg_occi_render_text(&shown, media, headers, body);
}
