#include "provider/observe.h"

#include "base/clock.h"
#include "provider/call.h"
#include "provider/trace.h"

enum {
    MAX_PAGES = 10000
};

typedef struct {
    dg_observation order;
    size_t unfinished;
    dg_queries postponed; /* with no values yet */
    dg_error *error;      /* the first */
} observer;

/* One batch of queries, followed through its pages. */
typedef struct {
    observer *parent;
    const dg_selector *selector;
    dg_term_list values;
    dg_arena *scratch; /* of the page under way */
    const char *page;  /* what asks for it, or NULL */
    size_t pages;
} fetch;

static void fail(observer *self, const dg_error *error)
{
    if (self->error)
        return;
    self->error = DG_NEW(self->order.arena, dg_error);
    *self->error = *error;
}

static void conclude(void *context)
{
    observer *self = context;
    const dg_observation *order = &self->order;
    bool traced = order->account->trace && order->rules == order->account->mapping->up;
    if (traced) {
        dg_triples facts = dg_graph_own(order->graph, order->arena);
        dg_trace_facts(order->account, "Triples observed", order->graph, &facts);
    }
    dg_firings firings = {0};
    dg_error error;
    if (!self->error &&
        !dg_infer(order->rules, order->graph, order->arena, traced ? &firings : NULL, &error))
        fail(self, &error);
    dg_trace_firings(order->account, "Rules fired, going up", order->graph, &firings);
    order->done(order->context, self->error);
}

static void add_input(dg_arena *arena, dg_pairs *inputs, const char *name, size_t number,
                      const char *value)
{
    const char *star = strchr(name, '*');
    DG_PUSH(
        arena, *inputs,
        {star ? dg_format(arena, "%.*s%zu%s", (int)(star - name), name, number, star + 1) : name,
         value});
}

static dg_pairs inputs_of(const fetch *self, dg_arena *arena)
{
    const dg_terms *terms = dg_graph_terms(self->parent->order.graph);
    dg_pairs inputs = {0};
    DG_EACH (input, self->selector->inputs) {
        dg_term constant = input->value.constant;
        for (size_t i = 0; i < (constant ? 1 : self->values.count); i++)
            add_input(arena, &inputs, input->name, i + 1,
                      dg_spelling(terms, constant ? constant : self->values.items[i]));
    }
    if (self->page)
        DG_PUSH(arena, inputs, {self->selector->read->paging.input, self->page});
    return inputs;
}

static void end_page(void *context)
{
    fetch *self = context;
    dg_arena_free(self->scratch);
    self->scratch = NULL;
}

/* Notes the next page, and says whether there is one to ask for. */
static bool take_result(fetch *self, const dg_call_result *result)
{
    observer *parent = self->parent;
    const dg_read *read = self->selector->read;
    const char *account = parent->order.account->name, *next = NULL;
    bool asked_for_one = self->values.count == 1 && !self->pages;
    dg_error error;
    if (result->error.cause) {
        if (result->error.cause != DG_MISSING || !asked_for_one)
            fail(parent, &result->error);
    } else if (!dg_next_page(parent->order.arena, &read->paging, self->page, result->captured,
                             &next)) {
        dg_fail(&error, DG_UPSTREAM, "%s: the link to the next page of %s has no %s", account,
                read->call, read->paging.input);
        fail(parent, &error);
    } else if (next && (dg_same(next, self->page) || ++self->pages == MAX_PAGES)) {
        dg_fail(&error, DG_UPSTREAM, "%s: the pages of %s do not end", account, read->call);
        fail(parent, &error);
    }
    self->page = next;
    return next && !parent->error;
}

static void ask_for_page(fetch *self);
static void follow_up(observer *self);

static void on_page(void *context, const dg_call_result *result)
{
    fetch *self = context;
    bool more = take_result(self, result);
    end_page(self);
    if (more)
        ask_for_page(self);
    else if (!--self->parent->unfinished)
        follow_up(self->parent);
}

static void ask_for_page(fetch *self)
{
    const dg_observation *order = &self->parent->order;
    const dg_read *read = self->selector->read;
    self->scratch = dg_arena_new();
    dg_call call = {read->call,        inputs_of(self, order->arena),
                    read->reading,     order->graph,
                    on_page,           self,
                    .only_reads = true};
    dg_trace_call(order->account, call.operation, &call.inputs);
    dg_call_start(order->account, self->scratch, &call);
}

typedef DG_VECTOR(fetch) fetches;

static fetch *batch_for(observer *self, fetches *batches, const dg_selector *selector,
                        dg_term value)
{
    for (size_t i = batches->count; i-- > 0;)
        if (batches->items[i].selector == selector &&
            (batches->items[i].values.count < selector->batch ||
             dg_terms_have(&batches->items[i].values, value)))
            return &batches->items[i];
    DG_PUSH(self->order.arena, *batches,
            {.parent = self, .selector = selector, .page = dg_first_page(&selector->read->paging)});
    return &batches->items[batches->count - 1];
}

static void add_value(observer *self, fetches *batches, const dg_selector *selector, dg_term value)
{
    fetch *batch = batch_for(self, batches, selector, value);
    if (value)
        dg_terms_include(self->order.arena, &batch->values, value);
}

static void postpone(observer *self, const dg_selector *selector)
{
    dg_queries_include(self->order.arena, &self->postponed, (dg_query){selector, DG_NONE});
}

static void add_query(observer *self, fetches *batches, dg_query query)
{
    const dg_terms *terms = dg_graph_terms(self->order.graph);
    if (query.value && !dg_selector_admits(query.selector, dg_spelling(terms, query.value)))
        return;
    for (const dg_selector *each = query.selector; each; each = each->companion)
        if (each->read->after)
            postpone(self, each);
        else
            add_value(self, batches, each, query.value);
}

/* False if there is nothing to wait for. */
static bool start(observer *self, const fetches *batches)
{
    self->unfinished = batches->count;
    DG_EACH (batch, *batches) {
        dg_arena_defer(self->order.arena, end_page, batch);
        ask_for_page(batch);
    }
    return batches->count;
}

/* Makes the postponed reads that the replies so far call for, and then concludes. */
static void follow_up(observer *self)
{
    fetches batches = {0};
    DG_EACH (query, self->postponed) {
        const dg_selector *selector = query->selector;
        bool takes_values = selector->by || selector->batch != SIZE_MAX;
        DG_EACH_MATCH (cue, self->order.graph, DG_NONE, selector->read->after, DG_NONE)
            add_value(self, &batches, selector, takes_values ? cue.triple.object : DG_NONE);
    }
    self->postponed.count = 0;
    if (self->error || !start(self, &batches))
        conclude(self);
}

void dg_observe(const dg_observation *observation, const dg_queries *queries)
{
    observer *self = DG_NEW(observation->arena, observer);
    self->order = *observation;
    fetches batches = {0};
    DG_EACH (query, *queries)
        add_query(self, &batches, *query);
    if (!start(self, &batches))
        dg_after_delay(observation->arena, observation->account->loop, 0, conclude, self);
}
