/* Stores for tests, with what they call back about in one line of text. */
#ifndef DG_TESTS_STORES_H
#define DG_TESTS_STORES_H

#include "base/clock.h"
#include "store/operations.h"
#include "store/records.h"

#include "../scratch.h"

enum {
    PATIENCE = 90
};

static struct event_base *loop;
static const char *place; /* the `state` under test */

/* Runs the loop until the condition holds. */
#define AWAIT(condition)                                                                           \
    for (double deadline = dg_now() + PATIENCE; !(condition); usleep(200)) {                       \
        assert_true(dg_now() < deadline);                                                          \
        event_base_loop(loop, EVLOOP_NONBLOCK);                                                    \
    }

static inline dg_store *try_open(dg_store_mode mode)
{
    if (!loop)
        loop = event_base_new();
    return dg_store_open(loop, place, mode, &error);
}

static inline dg_store *open_store(void)
{
    dg_store *store = try_open(DG_STORE_SERVE);
    if (!store)
        fail_msg("%s", error.message);
    return store;
}

static inline void note_outcome(void *outcome, const dg_error *failure)
{
    *(dg_cause *)outcome = failure ? failure->cause : DG_OK;
}

static inline dg_cause commit(dg_store *store)
{
    dg_cause outcome = DG_INTERNAL;
    dg_store_commit(store, note_outcome, &outcome);
    assert_int_equal(outcome, DG_INTERNAL);
    AWAIT(outcome != DG_INTERNAL)
    return outcome;
}

static inline void put(dg_store *store, const char *id, const char *status, const char *document)
{
    dg_store_put_operation(store,
                           &(dg_operation_row){id, "aws", "al", status, .document = document});
}

static inline void put_text(dg_store *store, const char *key, const char *text)
{
    dg_records_put(store, "things", key, json_string(text));
}

static inline void describe_record(void *text, const char *key, json_t *document)
{
    dg_appendf(text, "%s=%s;", key, document ? json_string_value(document) : "gone");
}

static inline const char *records(dg_store *store)
{
    dg_buffer text = {.arena = arena};
    dg_records_each(store, "things", describe_record, &text);
    return dg_buffer_string(&text);
}

static inline void describe_rows(void *found, const dg_operation_rows *rows,
                                 const dg_error *failure)
{
    dg_buffer text = {.arena = arena};
    if (failure)
        dg_append(&text, failure->message);
    else
        DG_EACH (row, *rows)
            dg_appendf(&text, "%s %s %s;", row->id, row->status, row->document);
    *(const char **)found = dg_buffer_string(&text);
}

static inline const char *find(dg_store *store, dg_operation_filter filter)
{
    const char *found = NULL;
    dg_store_find_operations(store, &filter, describe_rows, (void *)&found);
    AWAIT(found)
    return found;
}

static inline const char *operations(dg_store *store)
{
    return find(store, (dg_operation_filter){0});
}

static inline void note_claim(void *result, const char *earlier, const dg_error *failure)
{
    *(const char **)result = failure ? "failed" : earlier ? dg_copy(arena, earlier) : "won";
}

/* The claim's document is the operation's id. */
static inline const char *claim(dg_store *store, const char *key, const char *operation)
{
    const char *result = NULL;
    dg_store_claim(store, key, operation, operation, note_claim, (void *)&result);
    AWAIT(result)
    return result;
}

static inline bool runs_on_aws(void *events, const dg_operation_row *row)
{
    (void)events;
    return dg_same(row->provider, "aws");
}

static inline void note_resumed(void *events, const dg_operation_row *row)
{
    dg_appendf(events, "%s%s;", row->id, row->restored ? " restored" : "");
}

static inline void note_deposed(void *events)
{
    dg_append(events, "deposed;");
}

/* Returns where the heir notes what happens to it. */
static inline dg_buffer *adopt(dg_store *store, double lease)
{
    dg_buffer *events = DG_NEW(arena, dg_buffer);
    events->arena = arena;
    dg_store_adopt(store, &(dg_heir){lease, runs_on_aws, note_resumed, note_deposed, events});
    return events;
}

#endif
