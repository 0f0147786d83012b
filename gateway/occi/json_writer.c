#include "occi/json_writer.h"

#include "occi/json.h"

#include <ctype.h>
#include <stdlib.h>

static void print(void *body, const char *text, size_t size)
{
    dg_append_text(body, (dg_text){text, size});
}

static void release(void *generator)
{
    yajl_gen_free(generator);
}

dg_json_writer dg_json_writer_for(dg_occi_style style, dg_buffer *body)
{
    yajl_gen generator = dg_allocated(yajl_gen_alloc(NULL));
    dg_arena_defer(body->arena, release, generator);
    yajl_gen_config(generator, yajl_gen_print_callback, print, body);
    return (dg_json_writer){generator, body->arena, style.hub, style.rendering == DG_ROCCI_JSON};
}

static void write_text(const dg_json_writer *writer, const char *text)
{
    if (text)
        yajl_gen_string(writer->generator, (const unsigned char *)text, strlen(text));
}

void dg_json_open_object(const dg_json_writer *writer, const char *key)
{
    write_text(writer, key);
    yajl_gen_map_open(writer->generator);
}

void dg_json_close_object(const dg_json_writer *writer)
{
    yajl_gen_map_close(writer->generator);
}

const dg_json_writer *dg_json_next(dg_json_array *array)
{
    if (!array->open) {
        write_text(array->writer, array->key);
        yajl_gen_array_open(array->writer->generator);
    }
    array->open = true;
    return array->writer;
}

void dg_json_close_array(const dg_json_array *array)
{
    if (array->open)
        yajl_gen_array_close(array->writer->generator);
}

void dg_json_write_string(const dg_json_writer *writer, const char *key, const char *string)
{
    write_text(writer, string ? key : NULL);
    write_text(writer, string);
}

void dg_json_write_strings(const dg_json_writer *writer, const char *key,
                           const char *const *strings, size_t count)
{
    dg_json_array array = {writer, key, false};
    for (size_t i = 0; i < count; i++)
        write_text(dg_json_next(&array), strings[i]);
    dg_json_close_array(&array);
}

void dg_json_write_boolean(const dg_json_writer *writer, const char *key, bool value)
{
    write_text(writer, key);
    yajl_gen_bool(writer->generator, value);
}

/* rOCCI 4 has no arrays, and JSON no infinities. */
void dg_json_write_value(const dg_json_writer *writer, const char *key, const void *item)
{
    const dg_occi_attribute *attribute = item;
    const char *value = attribute->value;
    bool verbatim =
        attribute->type == DG_OCCI_BOOLEAN ||
        (attribute->type == DG_OCCI_ARRAY && !writer->nested) ||
        (attribute->type == DG_OCCI_NUMBER && isdigit((unsigned char)value[*value == '-']));
    write_text(writer, key);
    if (verbatim)
        yajl_gen_number(writer->generator, value, strlen(value));
    else
        write_text(writer, value);
}

/* Names are compared part by part, so that each comes straight before those beneath it. */
static int by_name(const void *first, const void *second)
{
    const char *a = ((const dg_json_named *)first)->name;
    const char *b = ((const dg_json_named *)second)->name;
    while (*a && *a == *b)
        a++, b++;
    return (*a == '.' ? 1 : *a) - (*b == '.' ? 1 : *b);
}

static void rename_state_messages(dg_arena *arena, dg_json_named *items, size_t count)
{
    for (dg_json_named *each = items; each < items + count; each++) {
        const char *end = strstr(each->name, DG_OCCI_STATE_MESSAGE);
        if (end)
            each->name = dg_format(arena, "%.*s" DG_NESTED_STATE_MESSAGE, (int)(end - each->name),
                                   each->name);
    }
}

/* Goes from the object that holds the name `from` to the one for `to`, and returns its last part.
 */
static const char *move(const dg_json_writer *writer, const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '.' ? i + 1 : shared;
    for (from += shared; *from; from++)
        if (*from == '.')
            dg_json_close_object(writer);
    to += shared;
    for (const char *dot = strchr(to, '.'); dot; to = dot + 1, dot = strchr(to, '.')) {
        yajl_gen_string(writer->generator, (const unsigned char *)to, (size_t)(dot - to));
        yajl_gen_map_open(writer->generator);
    }
    return to;
}

static void write_nested(const dg_json_writer *writer, dg_json_named *items, size_t count,
                         dg_json_item_writer *write)
{
    rename_state_messages(writer->arena, items, count);
    qsort(items, count, sizeof *items, by_name);
    const char *last = "";
    for (const dg_json_named *each = items; each < items + count; each++) {
        const char *beneath = dg_after(each->name, last);
        if (beneath && *beneath == '.')
            continue; /* its place is taken by a value */
        write(writer, move(writer, last, each->name), each->item);
        last = each->name;
    }
    move(writer, last, "");
}

void dg_json_write_attributes(const dg_json_writer *writer, dg_json_named *items, size_t count,
                              dg_json_item_writer *write)
{
    dg_json_open_object(writer, "attributes");
    if (writer->nested)
        write_nested(writer, items, count, write);
    else
        for (size_t i = 0; i < count; i++)
            write(writer, items[i].name, items[i].item);
    dg_json_close_object(writer);
}
