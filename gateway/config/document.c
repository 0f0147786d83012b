/* Built from libyaml's events, since its own loader bounds neither depth nor aliases. */
#include "config/document.h"

#include "base/file.h"
#include "base/table.h"

#include <yaml.h>

typedef struct {
    dg_arena *arena;
    const char *path, *source;
    dg_error *error;
    yaml_parser_t parser;
    yaml_event_t event; /* the one in hand */
    dg_table anchors;   /* finished nodes only, so an alias cannot make a cycle */
    size_t size;        /* of the tree so far */
} loader;

static dg_place here(const loader *self)
{
    return (dg_place){self->path, (int)self->event.start_mark.line + 1};
}

static bool fail_syntax(const loader *self)
{
    const yaml_parser_t *parser = &self->parser;
    dg_place place = {self->path, (int)parser->problem_mark.line + 1};
    if (parser->error == YAML_READER_ERROR) /* which has an offset, but no mark */
        for (size_t i = 0; i < parser->problem_offset; i++)
            place.line += self->source[i] == '\n';
    if (!parser->context)
        return dg_fail_at(self->error, place, "invalid YAML: %s", parser->problem);
    return dg_fail_at(self->error, place, "invalid YAML: %s, %s from line %zu", parser->problem,
                      parser->context, parser->context_mark.line + 1);
}

static bool advance(loader *self)
{
    yaml_event_delete(&self->event);
    return yaml_parser_parse(&self->parser, &self->event) || fail_syntax(self);
}

/* Counts one node against the limits. */
static bool admit(loader *self, const char *text, int depth)
{
    self->size += text && *text ? strlen(text) : 1;
    if (depth > DG_YAML_MAX_DEPTH)
        return dg_fail_at(self->error, here(self), "nested more than %d deep", DG_YAML_MAX_DEPTH);
    if (self->size > DG_YAML_MAX_SIZE)
        return dg_fail_at(self->error, here(self), "larger than %d MiB with its aliases expanded",
                          DG_YAML_MAX_SIZE >> 20);
    return true;
}

static bool admit_copy(loader *self, const dg_yaml *node, int depth)
{
    DG_EACH (child, node->children)
        if (!admit_copy(self, child, depth + 1) ||
            (node->type == DG_YAML_MAP && !admit(self, child->key, depth)))
            return false;
    return admit(self, node->text, depth);
}

static bool load_alias(loader *self, dg_yaml *node, int depth)
{
    const dg_yaml *original = dg_table_get(&self->anchors, (char *)self->event.data.alias.anchor);
    if (!original)
        return dg_fail_at(self->error, here(self),
                          "the alias has no anchor before it; quote text that starts with *");
    node->type = original->type;
    node->text = original->text;
    node->children = original->children;
    return admit_copy(self, node, depth);
}

static bool is_null(const char *plain)
{
    return !*plain || dg_same(plain, "~") || dg_same(plain, "null") || dg_same(plain, "Null") ||
           dg_same(plain, "NULL");
}

static bool load_scalar(loader *self, dg_yaml *node, int depth)
{
    dg_text text = {(char *)self->event.data.scalar.value, self->event.data.scalar.length};
    if (!dg_is_text(text))
        return dg_fail_at(self->error, here(self), "text cannot hold a NUL character");
    node->text = dg_copy_text(self->arena, text);
    bool plain = self->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->type = plain && is_null(node->text) ? DG_YAML_NULL : DG_YAML_SCALAR;
    return admit(self, node->text, depth);
}

static bool load_node(loader *self, dg_yaml *node, int depth);

static bool load_list(loader *self, dg_yaml *list, int depth)
{
    list->type = DG_YAML_LIST;
    while (advance(self)) {
        if (self->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        dg_yaml item = {.key = list->key, .place = here(self)};
        if (!load_node(self, &item, depth + 1))
            return false;
        DG_PUSH(self->arena, list->children, item);
    }
    return false;
}

static bool load_key(loader *self, dg_yaml *entry, dg_table *seen, int depth)
{
    dg_yaml key = {.place = entry->place};
    if (!load_node(self, &key, depth))
        return false;
    if (!key.text || !*key.text || strlen(key.text) > DG_YAML_MAX_KEY_SIZE)
        return dg_fail_at(self->error, key.place, "a key must be text of 1 to %d bytes",
                          DG_YAML_MAX_KEY_SIZE);
    if (dg_same(key.text, "<<"))
        return dg_fail_at(self->error, key.place, "merge keys (<<) are not supported");
    if (dg_table_get(seen, key.text))
        return dg_fail_at(self->error, key.place, "duplicate key '%s'", key.text);
    dg_table_put(seen, key.text, self);
    entry->key = key.text;
    return true;
}

static bool load_entries(loader *self, dg_yaml *map, dg_table *seen, int depth)
{
    while (advance(self)) {
        if (self->event.type == YAML_MAPPING_END_EVENT)
            return true;
        dg_yaml entry = {.place = here(self)};
        if (!load_key(self, &entry, seen, depth + 1) || !advance(self) ||
            !load_node(self, &entry, depth + 1))
            return false;
        DG_PUSH(self->arena, map->children, entry);
    }
    return false;
}

static bool load_map(loader *self, dg_yaml *map, int depth)
{
    map->type = DG_YAML_MAP;
    dg_table seen = {0};
    bool loaded = load_entries(self, map, &seen, depth);
    dg_table_clear(&seen, NULL);
    return loaded;
}

/* What the event that starts a node says about it, whatever its type. */
typedef struct {
    const yaml_char_t *anchor, *tag;
} properties;

static properties properties_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return (properties){event->data.scalar.anchor, event->data.scalar.tag};
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return (properties){event->data.sequence_start.anchor, event->data.sequence_start.tag};
    return (properties){event->data.mapping_start.anchor, event->data.mapping_start.tag};
}

static bool load_contents(loader *self, dg_yaml *node, int depth)
{
    if (self->event.type == YAML_SCALAR_EVENT)
        return load_scalar(self, node, depth);
    if (!admit(self, NULL, depth))
        return false;
    return self->event.type == YAML_SEQUENCE_START_EVENT ? load_list(self, node, depth)
                                                         : load_map(self, node, depth);
}

/* From the node's first event, which is in hand, to its last. */
static bool load_node(loader *self, dg_yaml *node, int depth)
{
    if (self->event.type == YAML_ALIAS_EVENT)
        return load_alias(self, node, depth);
    properties stated = properties_of(&self->event);
    if (stated.tag && !dg_same((const char *)stated.tag, YAML_STR_TAG))
        return dg_fail_at(self->error, here(self),
                          "tags are not supported; quote text that starts with !");
    const char *anchor = dg_copy(self->arena, (const char *)stated.anchor);
    if (!load_contents(self, node, depth))
        return false;
    if (anchor) {
        dg_yaml *original = DG_NEW(self->arena, dg_yaml);
        *original = *node;
        dg_table_put(&self->anchors, anchor, original);
    }
    return true;
}

static bool load_stream(loader *self, dg_yaml *root)
{
    bool loaded = false;
    while (advance(self)) {
        if (self->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (self->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (loaded)
            return dg_fail_at(self->error, here(self), "the file must hold one YAML document");
        if (!advance(self))
            return false;
        root->place = here(self);
        if (!load_node(self, root, 0))
            return false;
        loaded = true;
    }
    return false;
}

const dg_yaml *dg_yaml_read(dg_arena *arena, const char *path, dg_error *error)
{
    loader self = {.arena = arena, .path = dg_copy(arena, path), .error = error};
    self.source = dg_read_file(arena, path, error);
    if (!self.source)
        return NULL;
    size_t size = strlen(self.source);
    if (size > DG_YAML_MAX_SIZE) {
        dg_fail_at(error, (dg_place){path, 0}, "is larger than %d MiB", DG_YAML_MAX_SIZE >> 20);
        return NULL;
    }
    dg_yaml *root = DG_NEW(arena, dg_yaml);
    *root = (dg_yaml){.key = "the file", .place = {self.path, 1}};

    dg_allocated(yaml_parser_initialize(&self.parser) ? &self.parser : NULL);
    yaml_parser_set_input_string(&self.parser, (const yaml_char_t *)self.source, size);
    bool loaded = load_stream(&self, root);
    yaml_event_delete(&self.event);
    yaml_parser_delete(&self.parser);
    dg_table_clear(&self.anchors, NULL);
    return loaded ? root : NULL;
}

const dg_yaml *dg_yaml_get(const dg_yaml *map, const char *key)
{
    DG_EACH (entry, map->children)
        if (dg_same(entry->key, key))
            return entry;
    return NULL;
}
