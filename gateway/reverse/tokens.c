#include "reverse/tokens.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/json.h"
#include "reverse/kept.h"
#include "store/records.h"

#include <stdlib.h>

enum {
    CALLS_PER_SWEEP = 64
};

static const double TOKEN_LIFE = 24 * 3600;

static int by_text(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static const char *digest_of_inputs(const dg_served_call *call)
{
    dg_strings lines = {0};
    DG_PUSH(call->arena, lines, call->served->name);
    DG_EACH (input, call->inputs)
        if (!dg_same(input->name, call->serving->dry_run))
            DG_PUSH(call->arena, lines, dg_concat(call->arena, input->name, "=", input->text));
    qsort(lines.items, lines.count, sizeof *lines.items, by_text);
    dg_buffer all = {.arena = call->arena};
    DG_EACH (line, lines)
        dg_append_text(&all, (dg_text){*line, strlen(*line) + 1});
    return dg_sha256(call->arena, (dg_text){all.data, all.size});
}

static const char *token_key(const dg_served_call *call, const char *token)
{
    return dg_sha256(call->arena,
                     dg_text_of(dg_concat(call->arena, call->served->name, " ", token)));
}

static const char *shelf_of(const dg_served_call *call)
{
    return dg_kept_shelf(call, "served-tokens", *call->sites.items);
}

static const json_t *record_of(const dg_served_call *call, const char *token)
{
    const json_t *record =
        dg_records_get(call->engine->store, shelf_of(call), token_key(call, token));
    return dg_kept_has_expired(record) ? NULL : record;
}

dg_repetition dg_token_recall(dg_served_call *call, const char *token)
{
    const json_t *record = record_of(call, token), *made = json_object_get(record, "made");
    if (!made)
        return DG_FIRST_CALL;
    if (!dg_same(dg_json_string(record, "inputs"), digest_of_inputs(call)))
        return DG_ALTERED_CALL;
    for (size_t i = 0; i < json_array_size(made); i++)
        DG_PUSH(call->arena, call->made,
                dg_call_string(call, json_string_value(json_array_get(made, i))));
    return DG_REPEATED_CALL;
}

static void drop_if_expired(void *context, const char *key, json_t *record)
{
    const dg_served_call *call = context;
    if (dg_kept_has_expired(record))
        dg_records_drop(call->engine->store, shelf_of(call), key);
}

static void put(dg_served_call *call, const char *token, json_t *record)
{
    if (!arc4random_uniform(CALLS_PER_SWEEP))
        dg_records_each(call->engine->store, shelf_of(call), drop_if_expired, call);
    json_object_set_new(record, "until", json_real(dg_date() + TOKEN_LIFE));
    dg_records_put(call->engine->store, shelf_of(call), token_key(call, token), record);
}

void dg_token_remember(dg_served_call *call, const char *token)
{
    json_t *made = json_array();
    DG_EACH (node, call->made)
        json_array_append_new(made, json_string(dg_spelling(call->terms, *node)));
    put(call, token, json_pack("{ss so}", "inputs", digest_of_inputs(call), "made", made));
}

static json_int_t retries_of(const dg_served_call *call, const char *token)
{
    return json_integer_value(json_object_get(record_of(call, token), "retries"));
}

const char *dg_token_stem(const dg_served_call *call, const char *token)
{
    return dg_format(call->arena, "%s %s %lld", shelf_of(call), token_key(call, token),
                     retries_of(call, token));
}

void dg_token_retry(dg_served_call *call, const char *token)
{
    put(call, token, json_pack("{sI}", "retries", retries_of(call, token) + 1));
}
