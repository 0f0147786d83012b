#include "author/sketch.h"

#include "import/importer.h"

#include <strings.h>

enum {
    DEEPEST = 3,         /* of the paths shown */
    MOST_SHOWN = 24,     /* values of one message */
    MOST_VISITED = 1000, /* members of one message */
    LONGEST_SUMMARY = 200
};

/* The values in a message. */
typedef struct {
    dg_arena *arena;
    char separator; /* a dot for inputs, a slash for replies */
    dg_strings required, optional;
    const char *id; /* the first that looks like one */
    size_t visited;
} survey;

static bool is_id(const char *name)
{
    size_t size = strlen(name);
    return size >= 2 && !strcasecmp(name + size - 2, "id");
}

static void add_value(survey *self, const dg_shape *member, const char *path, bool is_required,
                      int depth)
{
    dg_strings *list = is_required ? &self->required : &self->optional;
    if (list->count < MOST_SHOWN)
        DG_PUSH(self->arena, *list, path);
    if (is_id(member->name) && (!self->id || (!depth && !strcasecmp(member->name, "id"))))
        self->id = path;
}

/* A structure's own values come before those further down, which would crowd them out. */
static void add_values(survey *self, const dg_shape *structure, const char *above, bool required,
                       int depth)
{
    for (int descends = 0; descends <= 1 && structure->members && depth < DEEPEST; descends++)
        DG_EACH (member, *structure->members) {
            if (++self->visited > MOST_VISITED)
                return;
            if ((member->type == DG_SHAPE_STRUCTURE) != descends)
                continue;
            bool is_required = required && member->required;
            const char *path = dg_concat(self->arena, above, member->name,
                                         member->repeated && self->separator == '.' ? ".1" : "");
            if (!descends)
                add_value(self, member, path, is_required, depth);
            else if (is_required || self->optional.count < MOST_SHOWN)
                add_values(self, member, dg_format(self->arena, "%s%c", path, self->separator),
                           is_required, depth + 1);
        }
}

static survey survey_of(dg_arena *arena, const dg_shape *message, char separator)
{
    survey self = {.arena = arena, .separator = separator};
    add_values(&self, message, "", separator == '.', 0);
    return self;
}

static bool only_reads(const dg_signature *operation)
{
    static const char *const VERBS[] = {"get",  "list", "describe", "fetch",
                                        "find", "show", "search"};
    for (size_t i = 0; !operation->rest.method && i < DG_COUNT(VERBS); i++)
        if (!strncasecmp(operation->name, VERBS[i], strlen(VERBS[i])))
            return true;
    return dg_same(operation->rest.method, "GET");
}

/* Where a reply's records seem to be: its first structure that has an id, or else any list. */
static const dg_shape *find_records(dg_arena *arena, const dg_shape *structure, const char **path,
                                    int depth)
{
    for (int pass = 0; pass < 2 && structure->members && depth < DEEPEST; pass++)
        DG_EACH (member, *structure->members) {
            const char *id = survey_of(arena, member, '/').id;
            const char *below = dg_concat(arena, *path, **path ? "/" : "", member->name);
            const dg_shape *found =
                (id && !strchr(id, '/')) || (pass && member->repeated && member->members) ? member
                : pass && id ? find_records(arena, member, &below, depth + 1)
                             : NULL;
            if (found) {
                *path = below;
                return found;
            }
        }
    return NULL;
}

/* A selector has one variable, so its earlier inputs are constants to be filled in. */
static void write_inputs(dg_buffer *out, const survey *inputs, bool of_selector)
{
    const dg_strings *names = &inputs->required;
    dg_append(out, "\"");
    for (size_t i = 0; i < names->count; i++) {
        dg_appendf(out, "%s%s=", i ? ", " : "", names->items[i]);
        if (of_selector && i + 1 < names->count)
            dg_append(out, "'VALUE'");
        else
            dg_appendf(out, "?%s", dg_identifier(out->arena, names->items[i], ""));
    }
    dg_append(out, "\"");
}

static void write_read(dg_buffer *out, const dg_signature *operation, const survey *inputs,
                       const char *prefix)
{
    const char *path = "";
    bool is_record = dg_shape_member(&operation->output, dg_text_of("id"));
    const dg_shape *records =
        is_record ? NULL : find_records(out->arena, &operation->output, &path, 0);
    survey fields = survey_of(out->arena, records ? records : &operation->output, '/');
    dg_appendf(out,
               inputs->required.count ? "    dg:select [ dg:by %s:id ; dg:input " : "    dg:all ",
               prefix);
    write_inputs(out, inputs, true);
    dg_appendf(out, "%s ;\n    dg:records [ a %s:CLASS ; dg:at \"%s\" ; dg:key \"%s\"",
               inputs->required.count ? " ]" : "", prefix, records ? path : ".",
               fields.id ? fields.id : "ID");
    DG_EACH (field, fields.optional)
        if (*field != fields.id)
            dg_appendf(out, " ;\n        %s:%s \"%s\"", prefix,
                       dg_identifier(out->arena, *field, ""), *field);
    dg_append(out, " ] .\n");
}

static void write_action(dg_buffer *out, const dg_signature *operation, const survey *inputs,
                         const char *prefix)
{
    const char *id = survey_of(out->arena, &operation->output, '/').id;
    dg_appendf(out, "    dg:%s %s:CLASS ;\n    dg:precondition \"(?x %s:id ?id)\" ;\n    dg:input ",
               dg_same(operation->rest.method, "DELETE") ? "destroys" : "on", prefix, prefix);
    write_inputs(out, inputs, false);
    dg_append(out, " .\n");
    if (id)
        dg_appendf(out, "# If it creates something, dg:id may be \"%s\".\n", id);
}

static const char *sketch_of(dg_arena *arena, const dg_signature *operation, const char *summary,
                             const char *prefix)
{
    dg_buffer out = {.arena = arena};
    survey inputs = survey_of(arena, &operation->input, '.');
    if (summary && *summary && strcspn(summary, "\r\n") <= LONGEST_SUMMARY)
        dg_appendf(&out, "# %.*s\n", (int)strcspn(summary, "\r\n"), summary);
    if (operation->rest.method)
        dg_appendf(&out, "# %s %s\n", operation->rest.method, operation->rest.path);
    const char *name = dg_identifier(arena, operation->name, "");
    dg_appendf(&out, "%s:%s a dg:%s ;\n", prefix, name, only_reads(operation) ? "Read" : "Action");
    if (!dg_same(name, operation->name))
        dg_appendf(&out, "    dg:call \"%s\" ;\n", operation->name);
    (only_reads(operation) ? write_read : write_action)(&out, operation, &inputs, prefix);
    DG_EACH (input, inputs.optional)
        dg_appendf(&out, "%s %s", input == inputs.optional.items ? "# It also takes" : ",", *input);
    return dg_buffer_string(&out);
}

void dg_write_sketches(dg_buffer *out, const dg_description *description, const char *prefix,
                       bool of_reads)
{
    for (size_t i = 0; i < description->service.operations.count; i++) {
        const dg_signature *operation = &description->service.operations.items[i];
        if (only_reads(operation) != of_reads)
            continue;
        dg_arena *scratch = dg_arena_new();
        char *rest =
            (char *)sketch_of(scratch, operation, description->notes.items[i].summary, prefix);
        dg_append(out, "\n");
        for (const char *line; (line = strsep(&rest, "\r\n"));)
            if (*line)
                dg_appendf(out, "#%s%s\n", *line == '#' ? "" : " ", line);
        dg_arena_free(scratch);
    }
}
