#include "front/operation_views.h"

#include "enact/resume.h"
#include "enact/steward.h"

#include <stdio.h>
#include <time.h>

/* NULL for 0. */
static json_t *timestamp(long long milliseconds)
{
    char text[sizeof "-2147481748-12-31T23:59:59.999Z"];
    time_t seconds = milliseconds / 1000;
    struct tm parts;
    if (milliseconds <= 0 || !gmtime_r(&seconds, &parts))
        return NULL;
    size_t size = strftime(text, sizeof text, "%FT%T", &parts);
    (void)snprintf(text + size, sizeof text - size, ".%03lldZ", milliseconds % 1000);
    return json_string(text);
}

static json_t *moment_in(const json_t *object, const char *name)
{
    return timestamp(json_integer_value(json_object_get(object, name)));
}

/* Why an open operation is not moving, as far as this gateway knows; or NULL. */
static const char *obstacle_of(const dg_engine *engine, const dg_operation_row *row,
                               json_t *document)
{
    const dg_operation *awake = dg_table_get(&engine->core->steward->awake, row->id);
    if (!dg_is_open(document))
        return NULL;
    const char *stranded = dg_why_stranded(engine, document);
    if (stranded)
        return stranded;
    if (json_object_get(document, "held"))
        return dg_json_string(document, "held");
    if (awake && awake->paused)
        return "recovery is paused";
    return dg_freeze_of(engine->store, row->provider) ? "its provider is frozen" : NULL;
}

json_t *dg_operation_in_brief(const dg_engine *engine, const dg_operation_row *row,
                              json_t *document)
{
    const char *kind = dg_json_string(document, "kind");
    const char *id = dg_json_string(document, "entity");
    const char *action = dg_json_string(document, "action");
    const char *term = action ? strrchr(action, '#') : NULL;
    bool open = dg_is_open(document);
    json_t *view =
        json_pack("{ss ss sb ss* ss* ss* ss* ss* so* sb so* so*}", "id", row->id, "status",
                  row->status, "open", open, "user", row->user, "provider", row->provider, "intent",
                  dg_json_string(document, "intent"), "action", term ? term + 1 : action, "kind",
                  kind, "entity", kind && id ? json_sprintf("/%s/%s", kind, id) : NULL,
                  "acknowledged", json_is_true(json_object_get(document, "acknowledged")),
                  "created", timestamp((long long)(row->created * 1e3)), "updated",
                  timestamp((long long)(row->updated * 1e3)));
    json_object_update_new(
        view,
        json_pack("{ss* ss* ss* ss* ss* so* so*}", "request", dg_json_string(document, "request"),
                  "outcome", open ? dg_json_string(document, "outcome") : row->status, "failure",
                  dg_json_string(document, "failure"), "unsettled",
                  dg_json_string(document, "unsettled"), "held_up",
                  obstacle_of(engine, row, document), "next_round", moment_in(document, "due"),
                  "watching_until", open ? moment_in(document, "watch_until") : NULL));
    return view;
}

static const char *name_of_text(const json_t *deed)
{
    if (!json_object_get(deed, "action"))
        return "remark";
    return json_object_get(deed, "is_call") ? "call" : "until";
}

static json_t *step_of(const json_t *deed)
{
    return json_pack("{ss* ss* ss*}", "action", dg_json_string(deed, "action"), "state",
                     dg_json_string(deed, "state"), "error", dg_json_string(deed, "error"));
}

json_t *dg_operation_in_full(const dg_engine *engine, const dg_operation_row *row, json_t *document)
{
    const json_t *history = json_object_get(document, "history");
    json_t *steps = json_array();
    json_t *calls = json_array();
    for (size_t i = 0; i < json_array_size(history); i++) {
        const json_t *deed = json_array_get(history, i);
        if (json_object_get(deed, "action"))
            json_array_append_new(steps, step_of(deed));
        if (json_object_get(deed, "is_call") && !dg_same(dg_json_string(deed, "state"), "unsent"))
            json_array_append(calls, json_object_get(deed, "text"));
    }
    json_t *view = dg_operation_in_brief(engine, row, document);
    json_object_set_new(view, "steps", steps);
    json_object_set_new(view, "calls", calls);
    return view;
}

json_t *dg_operation_trace(const dg_operation_row *row, json_t *document)
{
    const json_t *history = json_object_get(document, "history");
    json_t *lines = json_array();
    for (size_t i = 0; i < json_array_size(history); i++) {
        const json_t *deed = json_array_get(history, i);
        json_t *line =
            json_pack("{so* ss* sO*}", "at", moment_in(deed, "at"), name_of_text(deed),
                      dg_json_string(deed, "text"), "milliseconds", json_object_get(deed, "took"));
        json_object_update_new(line, step_of(deed));
        json_array_append_new(lines, line);
    }
    return json_pack("{ss ss* so}", "id", row->id, "gateway", row->holder, "trace", lines);
}
