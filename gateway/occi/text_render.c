/* Replies in the text renderings. The order of items and parameters, and the choice of separators,
 * are those that existing clients can read. */
#include "occi/text.h"

#include "occi/text_scanner.h"

#include <stdlib.h>

enum {
    MAX_EXPONENT = 400 /* beyond any double's */
};

/* The stand-ins of characters that cannot stand for themselves in some part of a field. A control
 * character is a space in all. */
typedef struct {
    const char *of['\\' + 1];
} escapes;

static const escapes IN_NAME = {{NULL}};
static const escapes IN_STRING = {{['"'] = "\\\"", ['\\'] = "\\\\"}};
/* jOCCI loses the rest of a category whose title has an escape. */
static const escapes IN_TITLE = {{['"'] = "'", ['\\'] = "/"}};
/* rOCCI splits a header at every comma, and one such title would cost it the whole model. */
static const escapes IN_HEADER_TITLE = {{['"'] = "'", ['\\'] = "/", [','] = " -"}};
static const escapes IN_URI = {{['"'] = "%22", [','] = "%2C", ['>'] = "%3E", [' '] = "%20"}};

/* NULL for a byte that stands for itself. */
static const char *stand_in_for(unsigned char byte, const escapes *how)
{
    if (byte >= DG_COUNT(how->of))
        return byte == '\x7F' ? " " : NULL;
    return byte < ' ' ? " " : how->of[byte];
}

static void append_escaped(dg_buffer *out, const char *text, const escapes *how)
{
    const char *plain = text;
    for (; *text; text++) {
        const char *stand_in = stand_in_for((unsigned char)*text, how);
        if (!stand_in)
            continue;
        dg_append_text(out, (dg_text){plain, (size_t)(text - plain)});
        dg_append(out, stand_in);
        plain = text + 1;
    }
    dg_append_text(out, (dg_text){plain, (size_t)(text - plain)});
}

/* `opening` runs up to the first quote. Nothing is written for a NULL value. */
static void append_quoted(dg_buffer *out, const char *opening, const char *value,
                          const escapes *how)
{
    if (!value)
        return;
    dg_append(out, opening);
    append_escaped(out, value, how);
    dg_append(out, "\"");
}

static void append_identifiers(dg_buffer *out, const char *opening, const dg_strings *identifiers)
{
    DG_EACH (identifier, *identifiers) {
        dg_append(out, identifier == identifiers->items ? opening : " ");
        append_escaped(out, *identifier, &IN_STRING);
    }
    if (identifiers->count)
        dg_append(out, "\"");
}

/* The same number without its exponent, if it has one. */
static const char *in_full(dg_arena *arena, const char *number)
{
    const char *mark = strpbrk(number, "eE");
    if (!mark)
        return number;
    char *end = NULL;
    long double value = strtold(number, &end);
    long exponent = strtol(mark + 1, NULL, 10);
    if (*end || exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT)
        return number;
    const char *point = strchr(number, '.');
    long decimals = (point ? mark - point - 1 : 0) - exponent;
    return dg_format(arena, "%.*Lf", decimals > 0 ? (int)decimals : 0, value);
}

/* A value that the grammar has no bare form for, such as a negative number, is quoted. */
static void append_attribute(dg_buffer *out, const dg_occi_attribute *attribute)
{
    bool is_number = attribute->type == DG_OCCI_NUMBER;
    const char *value = is_number ? in_full(out->arena, attribute->value) : attribute->value;
    bool bare = is_number ? dg_is_decimal(value)
                          : attribute->type == DG_OCCI_BOOLEAN &&
                                (dg_same(value, "true") || dg_same(value, "false"));
    append_escaped(out, attribute->name, &IN_NAME);
    dg_append(out, "=");
    if (bare)
        dg_append(out, value);
    else
        append_quoted(out, "\"", value, &IN_STRING);
}

static void append_declarations(dg_buffer *out, const dg_occi_category *category)
{
    static const char *const FLAGS[2][2] = {{"", "{immutable}"},
                                            {"{required}", "{required immutable}"}};
    DG_EACH (attribute, category->attributes) {
        dg_append(out, attribute == category->attributes.items ? "; attributes=\"" : " ");
        append_escaped(out, attribute->name, &IN_STRING);
        dg_append(out, FLAGS[attribute->required][attribute->immutable]);
    }
    if (category->attributes.count)
        dg_append(out, "\"");
}

static void append_category(dg_buffer *out, const dg_occi_category *category,
                            const escapes *in_title)
{
    append_escaped(out, category->term, &IN_NAME);
    append_quoted(out, "; scheme=\"", category->scheme, &IN_STRING);
    append_quoted(out, "; class=\"", dg_occi_class_name(category->class), &IN_STRING);
    append_quoted(out, "; title=\"", category->title, in_title);
    append_quoted(out, "; rel=\"", category->rel, &IN_STRING);
    append_quoted(out, "; location=\"", category->location, &IN_URI);
    append_declarations(out, category);
    append_identifiers(out, "; actions=\"", &category->actions);
}

/* Writes a list: a body's lines, a header's value, or a link's attributes. */
typedef struct {
    dg_buffer *out;
    const char *opening;   /* before the first item */
    const char *separator; /* before each of the others */
    bool started;
} list;

static dg_buffer *next_item(list *items)
{
    dg_append(items->out, items->started ? items->separator : items->opening);
    items->started = true;
    return items->out;
}

static bool is_state_message(const dg_occi_attribute *attribute)
{
    return strstr(attribute->name, DG_OCCI_STATE_MESSAGE);
}

/* rOCCI takes a message that follows its state for the state itself. */
static void list_attributes(list *items, const dg_occi_attributes *attributes)
{
    DG_EACH (attribute, *attributes)
        if (is_state_message(attribute))
            append_attribute(next_item(items), attribute);
    DG_EACH (attribute, *attributes)
        if (!is_state_message(attribute))
            append_attribute(next_item(items), attribute);
}

static void list_own_attributes(list *items, const dg_occi_message *message)
{
    list_attributes(items, &message->attributes);
}

static void list_categories(list *items, const dg_occi_message *message)
{
    const escapes *in_title = *items->separator == ',' ? &IN_HEADER_TITLE : &IN_TITLE;
    DG_EACH (category, message->categories)
        if (category->class == DG_OCCI_KIND)
            append_category(next_item(items), category, in_title);
    DG_EACH (category, message->categories)
        if (category->class != DG_OCCI_KIND)
            append_category(next_item(items), category, in_title);
}

static void list_links(list *items, const dg_occi_message *message)
{
    DG_EACH (link, message->links) {
        dg_buffer *out = next_item(items);
        dg_append(out, "<");
        append_escaped(out, link->target, &IN_URI);
        dg_append(out, ">");
        append_quoted(out, "; rel=\"", link->rel, &IN_STRING);
        append_quoted(out, "; self=\"", link->self, &IN_URI);
        append_identifiers(out, "; category=\"", &link->categories);
        list_attributes(&(list){out, "; ", "; ", false}, &link->attributes);
    }
}

static void list_locations(list *items, const dg_occi_message *message)
{
    DG_EACH (location, message->locations)
        append_escaped(next_item(items), *location, &IN_URI);
}

#define FIELD(name, lister)                                                                        \
    {                                                                                              \
        name, name ": ", "\n" name ": ", lister                                                    \
    }

static const struct field {
    const char *name, *first_line, *next_line;
    void (*list)(list *items, const dg_occi_message *message);
} FIELDS[] = {
    FIELD("Category", list_categories),
    FIELD("Link", list_links),
    FIELD("X-OCCI-Attribute", list_own_attributes),
    FIELD("X-OCCI-Location", list_locations),
};

static void render_lines(const dg_occi_message *message, dg_buffer *body)
{
    list lines = {.out = body};
    for (const struct field *field = FIELDS; field < FIELDS + DG_COUNT(FIELDS); field++) {
        lines.opening = field->first_line;
        lines.separator = field->next_line;
        field->list(&lines, message);
    }
    /* Infrastructure Manager takes all that follows the last slash as a new entity's id. */
    if (lines.started && message->locations.count != 1)
        dg_append(body, "\n");
}

static void render_headers(const dg_occi_message *message, dg_pairs *headers, dg_buffer *body)
{
    for (const struct field *field = FIELDS; field < FIELDS + DG_COUNT(FIELDS); field++) {
        dg_buffer value = {.arena = body->arena};
        field->list(&(list){&value, "", ",", false}, message);
        if (value.size)
            DG_PUSH(body->arena, *headers, (dg_pair){field->name, dg_buffer_string(&value)});
    }
    /* jOCCI looks for a list in Location only. */
    if (message->locations.count && !dg_pairs_get(headers, "Location"))
        DG_PUSH(body->arena, *headers,
                (dg_pair){"Location", dg_pairs_get(headers, "X-OCCI-Location")});
    dg_append(body, "OK");
}

static void render_uri_list(const dg_occi_message *message, dg_buffer *body)
{
    list_locations(&(list){body, "", "\n", false}, message);
    if (message->locations.count)
        dg_append(body, "\n");
}

void dg_occi_render_text(const dg_occi_message *message, dg_rendering rendering, dg_pairs *headers,
                         dg_buffer *body)
{
    if (rendering == DG_TEXT_PLAIN)
        render_lines(message, body);
    else if (rendering == DG_TEXT_OCCI)
        render_headers(message, headers, body);
    else
        render_uri_list(message, body);
}
