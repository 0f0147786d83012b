/* Requests in text/plain and text/occi. Both are made of the same fields, each a list of items. */
#include "occi/text.h"

#include "occi/intake.h"
#include "occi/text_scanner.h"

#include <strings.h>

typedef bool item_parser(dg_scanner *scanner, dg_occi_message *message);

/* NAME=VALUE. An unquoted value is left as a number, for the caller to judge. */
static bool scan_parameter(dg_scanner *scanner, dg_occi_attribute *parameter)
{
    *parameter = (dg_occi_attribute){.name = dg_scan_name(scanner, "a name")};
    if (!parameter->name)
        return false;
    if (!dg_scan_mark(scanner, '=')) {
        dg_scan_expected(scanner, dg_format(scanner->arena, "'=' after %s", parameter->name));
        return false;
    }
    bool quoted = dg_scan_peek(scanner) == '"';
    parameter->type = quoted ? DG_OCCI_STRING : DG_OCCI_NUMBER;
    parameter->value = quoted ? dg_scan_quoted(scanner, parameter->name)
                              : dg_scan_bare(scanner, ";,\"", "a value");
    /* What follows is the rest of the value, which may be a secret, so it is not quoted. */
    if (quoted && parameter->value && !strchr(";,", dg_scan_peek(scanner)))
        return dg_fail(scanner->error, DG_INVALID,
                       "the value of %s goes on after its closing quote; inside it, write \\\"",
                       parameter->name);
    return parameter->value;
}

/* Whether a parameter follows. An item may end in a semicolon. */
static bool has_parameter(dg_scanner *scanner)
{
    return dg_scan_mark(scanner, ';') && dg_scan_peek(scanner) && dg_scan_peek(scanner) != ',';
}

static bool add_attribute(dg_scanner *scanner, dg_occi_attributes *attributes,
                          dg_occi_attribute attribute)
{
    if (attribute.type != DG_OCCI_STRING) {
        if (dg_same(attribute.value, "true") || dg_same(attribute.value, "false"))
            attribute.type = DG_OCCI_BOOLEAN;
        else if (!dg_is_decimal(attribute.value + (*attribute.value == '-')))
            return dg_fail(scanner->error, DG_INVALID,
                           "the value of %s is not a decimal number, true or false; "
                           "put text in double quotes",
                           attribute.name);
    }
    return dg_intake_add_attribute(scanner->arena, attributes, attribute, scanner->error);
}

static bool parse_attribute(dg_scanner *scanner, dg_occi_message *message)
{
    dg_occi_attribute attribute;
    if (!scan_parameter(scanner, &attribute))
        return false;
    dg_scan_mark(scanner, ';');
    return add_attribute(scanner, &message->attributes, attribute);
}

static bool set_class(dg_scanner *scanner, dg_occi_category *category, const char *name)
{
    for (dg_occi_class each = DG_OCCI_KIND; each <= DG_OCCI_ACTION; each++)
        if (!strcasecmp(name, dg_occi_class_name(each)))
            category->class = each;
    return category->class != DG_OCCI_UNSTATED ||
           dg_fail(scanner->error, DG_INVALID, "the class of %s must be kind, mixin or action",
                   category->term);
}

static bool add_identifiers(dg_scanner *scanner, dg_strings *identifiers, const char *text,
                            const char *what)
{
    dg_scanner list = {scanner->arena, text ? text : "", scanner->error};
    while (dg_scan_peek(&list)) {
        if (!dg_intake_has_room(identifiers->count, what, scanner->error))
            return false;
        DG_PUSH(scanner->arena, *identifiers, dg_scan_bare(&list, "", "a category"));
    }
    return true;
}

/* NAME or NAME{FLAG FLAG}, separated by blanks. */
static bool add_declarations(dg_scanner *scanner, dg_occi_category *category, const char *text)
{
    dg_scanner list = {scanner->arena, text ? text : "", scanner->error};
    while (dg_scan_peek(&list)) {
        dg_occi_declaration declared = {.name = dg_scan_bare(&list, "{", "an attribute's name")};
        if (!declared.name ||
            !dg_intake_has_room(category->attributes.count, "attributes", scanner->error))
            return false;
        for (bool open = dg_scan_mark(&list, '{'); open && !dg_scan_mark(&list, '}');) {
            const char *flag = dg_scan_bare(&list, "}", "required, immutable or '}'");
            if (!flag)
                return false;
            declared.required = declared.required || dg_same(flag, "required");
            declared.immutable = declared.immutable || dg_same(flag, "immutable");
        }
        DG_PUSH(scanner->arena, category->attributes, declared);
    }
    return true;
}

static bool parse_category_parameters(dg_scanner *scanner, dg_occi_category *category)
{
    const char *class = NULL;
    const char *attributes = NULL;
    const char *actions = NULL;
    const struct {
        const char *name, **slot;
    } known[] = {{"scheme", &category->scheme},
                 {"class", &class},
                 {"title", &category->title},
                 {"rel", &category->rel},
                 {"location", &category->location},
                 {"attributes", &attributes},
                 {"actions", &actions}};
    while (has_parameter(scanner)) {
        dg_occi_attribute parameter;
        if (!scan_parameter(scanner, &parameter))
            return false;
        size_t index = 0;
        while (index < DG_COUNT(known) && strcasecmp(parameter.name, known[index].name) != 0)
            index++;
        if (index == DG_COUNT(known))
            return dg_fail(scanner->error, DG_INVALID, "category %s has the unknown parameter %s",
                           category->term, parameter.name);
        if (!dg_intake_set(known[index].slot, parameter, scanner->error))
            return false;
    }
    return (!class || set_class(scanner, category, class)) &&
           add_declarations(scanner, category, attributes) &&
           add_identifiers(scanner, &category->actions, actions, "actions");
}

static bool parse_category(dg_scanner *scanner, dg_occi_message *message)
{
    dg_occi_category category = {.term = dg_scan_name(scanner, "a category's term")};
    if (!category.term || !parse_category_parameters(scanner, &category))
        return false;
    if (!category.scheme || !*category.scheme)
        return dg_scan_expected(
            scanner, dg_format(scanner->arena, "; scheme=\"...\" for category %s", category.term));
    if (!dg_intake_has_room(message->categories.count, "categories", scanner->error))
        return false;
    DG_PUSH(scanner->arena, message->categories, category);
    return true;
}

static bool add_link_parameter(dg_scanner *scanner, dg_occi_link *link, dg_occi_attribute parameter)
{
    if (!strcasecmp(parameter.name, "rel"))
        return dg_intake_set(&link->rel, parameter, scanner->error);
    if (!strcasecmp(parameter.name, "self"))
        return dg_intake_set(&link->self, parameter, scanner->error);
    if (!strcasecmp(parameter.name, "category"))
        return add_identifiers(scanner, &link->categories, parameter.value, "categories in a link");
    return add_attribute(scanner, &link->attributes, parameter);
}

static bool parse_link(dg_scanner *scanner, dg_occi_message *message)
{
    if (!dg_scan_mark(scanner, '<'))
        return dg_scan_expected(scanner, "a link's <TARGET>");
    dg_occi_link link = {.target = dg_scan_bare(scanner, ">\"", "a link's target")};
    if (!link.target)
        return false;
    if (!dg_scan_mark(scanner, '>'))
        return dg_scan_expected(scanner, "'>' after the link's target");
    while (has_parameter(scanner)) {
        dg_occi_attribute parameter;
        if (!scan_parameter(scanner, &parameter) || !add_link_parameter(scanner, &link, parameter))
            return false;
    }
    if (!dg_intake_has_room(message->links.count, "links", scanner->error))
        return false;
    DG_PUSH(scanner->arena, message->links, link);
    return true;
}

static bool parse_location(dg_scanner *scanner, dg_occi_message *message)
{
    const char *location = dg_scan_bare(scanner, ",", "a location");
    if (!location || !dg_intake_has_room(message->locations.count, "locations", scanner->error))
        return false;
    DG_PUSH(scanner->arena, message->locations, location);
    return true;
}

/* NULL for a field that is not OCCI's. */
static item_parser *parser_for(const char *field)
{
    static const struct {
        const char *field;
        item_parser *parse;
    } PARSERS[] = {{"Category", parse_category},
                   {"Link", parse_link},
                   {"X-OCCI-Attribute", parse_attribute},
                   {"X-OCCI-Location", parse_location}};
    for (size_t i = 0; i < DG_COUNT(PARSERS); i++)
        if (!strcasecmp(field, PARSERS[i].field))
            return PARSERS[i].parse;
    return NULL;
}

/* As in any HTTP list, empty items are skipped. */
static bool parse_items(dg_scanner *scanner, item_parser *parse, dg_occi_message *message)
{
    while (dg_scan_peek(scanner)) {
        if (dg_scan_mark(scanner, ','))
            continue;
        if (!parse(scanner, message))
            return false;
        if (dg_scan_peek(scanner) && !dg_scan_mark(scanner, ','))
            return dg_scan_expected(scanner, "a separator");
    }
    return true;
}

bool dg_occi_parse_headers(dg_arena *arena, const dg_pairs *headers, dg_occi_message *message,
                           dg_error *error)
{
    DG_EACH (header, *headers) {
        item_parser *parse = parser_for(header->name);
        dg_scanner scanner = {arena, header->value, error};
        if (parse && !(dg_intake_check_encoding(dg_text_of(header->value), error) &&
                       parse_items(&scanner, parse, message)))
            return dg_fail(error, error->cause, "%s header: %s", header->name, error->message);
    }
    return true;
}

/* Some clients end lines with LF CR, so a CR may be on either side. */
static dg_text trim(dg_text line)
{
    static const char BLANKS[] = {' ', '\t', '\r'};
    while (line.size && memchr(BLANKS, line.data[line.size - 1], sizeof BLANKS))
        line.size--;
    while (line.size && memchr(BLANKS, *line.data, sizeof BLANKS))
        line = (dg_text){line.data + 1, line.size - 1};
    return line;
}

static bool parse_field(dg_scanner start, dg_occi_message *message)
{
    static const char FIELDS[] = "Category:, Link:, X-OCCI-Attribute: or X-OCCI-Location:";
    dg_scanner scanner = start;
    const char *field = dg_scan_name(&scanner, FIELDS);
    item_parser *parse = field && dg_scan_mark(&scanner, ':') ? parser_for(field) : NULL;
    return parse ? parse_items(&scanner, parse, message) : dg_scan_expected(&start, FIELDS);
}

static bool parse_uri(dg_scanner line, dg_occi_message *message)
{
    return dg_scan_peek(&line) == '#' || parse_items(&line, parse_location, message);
}

static bool parse_lines(dg_arena *arena, dg_text body, bool (*parse)(dg_scanner, dg_occi_message *),
                        dg_occi_message *message, dg_error *error)
{
    for (size_t start = 0, number = 1; start < body.size; number++) {
        const char *newline = memchr(body.data + start, '\n', body.size - start);
        size_t end = newline ? (size_t)(newline - body.data) : body.size;
        dg_text line = trim((dg_text){body.data + start, end - start});
        if (line.size && !(dg_intake_check_encoding(line, error) &&
                           parse((dg_scanner){arena, dg_copy_text(arena, line), error}, message)))
            return dg_fail(error, error->cause, "line %zu: %s", number, error->message);
        start = end + 1;
    }
    return true;
}

bool dg_occi_parse_body(dg_arena *arena, dg_text body, dg_occi_message *message, dg_error *error)
{
    return parse_lines(arena, body, parse_field, message, error);
}

bool dg_occi_parse_uri_list(dg_arena *arena, dg_text body, dg_occi_message *message,
                            dg_error *error)
{
    return parse_lines(arena, body, parse_uri, message, error);
}
