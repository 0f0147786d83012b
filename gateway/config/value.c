#include "config/value.h"

#include "base/file.h"

#include <stdlib.h>
#include <strings.h>

static const double MAX_SECONDS = 7 * 24 * 3600;

bool dg_value_is_reference(const dg_yaml *node)
{
    return node->type == DG_YAML_MAP && node->children.count == 1 &&
           (dg_yaml_get(node, "env") || dg_yaml_get(node, "file"));
}

static const char *from_environment(dg_arena *arena, const dg_yaml *name, dg_error *error)
{
    const char *value = getenv(name->text);
    if (value && dg_is_text(dg_text_of(value)))
        return dg_copy(arena, value);
    dg_fail_at(error, name->place, "the environment variable %s is not %s", name->text,
               value ? "UTF-8 text" : "set");
    return NULL;
}

char *dg_without_line_end(char *value)
{
    size_t size = strlen(value);
    if (size && value[size - 1] == '\n')
        value[size - (size > 1 && value[size - 2] == '\r' ? 2 : 1)] = '\0';
    return value;
}

static const char *from_file(dg_arena *arena, const dg_yaml *path, dg_error *error)
{
    char *value = dg_read_file(arena, dg_path_beside(arena, path->place.file, path->text), error);
    if (!value) {
        dg_fail_at(error, path->place, "%s", error->message);
        return NULL;
    }
    return dg_without_line_end(value);
}

static const char *resolve(dg_arena *arena, const dg_yaml *node, dg_error *error)
{
    if (node->type == DG_YAML_SCALAR)
        return node->text;
    const dg_yaml *source = dg_value_is_reference(node) ? node->children.items : NULL;
    if (source && source->type == DG_YAML_SCALAR)
        return dg_same(source->key, "env") ? from_environment(arena, source, error)
                                           : from_file(arena, source, error);
    dg_fail_at(error, node->place, "%s %s", node->key,
               node->type == DG_YAML_NULL ? "has no value"
                                          : "must be one value, {env: NAME} or {file: PATH}");
    return NULL;
}

bool dg_value_text(dg_arena *arena, const dg_yaml *node, const char **text, dg_error *error)
{
    if (!node)
        return true;
    *text = resolve(arena, node, error);
    return *text;
}

bool dg_value_filled(dg_arena *arena, const dg_yaml *node, const char **text, dg_error *error)
{
    return dg_value_text(arena, node, text, error) &&
           (!node || **text || dg_fail_at(error, node->place, "%s is empty", node->key));
}

bool dg_value_flag(dg_arena *arena, const dg_yaml *node, bool *flag, dg_error *error)
{
    const char *text = *flag ? "true" : "false";
    if (!dg_value_text(arena, node, &text, error))
        return false;
    *flag = !strcasecmp(text, "true");
    return !node || *flag || !strcasecmp(text, "false") ||
           dg_fail_at(error, node->place, "%s must be true or false", node->key);
}

bool dg_value_seconds(dg_arena *arena, const dg_yaml *node, double least, double *seconds,
                      dg_error *error)
{
    const char *text = NULL;
    if (!node)
        return true;
    if (!dg_value_filled(arena, node, &text, error))
        return false;
    char *end = NULL;
    *seconds = strtod(text, &end);
    return (!*end && *seconds >= least && *seconds <= MAX_SECONDS) ||
           dg_fail_at(error, node->place, "%s must be a number of seconds from %g to %g", node->key,
                      least, MAX_SECONDS);
}
