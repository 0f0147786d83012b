#include "provider/observe.h"

#include "base/toil.h"
#include "provider/trace.h"

enum {
    MANY_TRIPLES = 4000 /* which take the rules about a millisecond */
};

typedef struct {
    dg_observation order;
    dg_carpool *carpool; /* or NULL */
    size_t unfinished;
    dg_queries postponed; /* with no values yet */
    dg_error *error;      /* the first */
} observer;

static void fail(observer *self, const dg_error *error)
{
    if (self->error)
        return;
    self->error = DG_NEW(self->order.arena, dg_error);
    *self->error = *error;
}

static void infer(void *context)
{
    observer *self = context;
    const dg_observation *order = &self->order;
    bool traced = dg_is_traced(order->user);
    if (traced) {
        dg_triples facts = dg_graph_own(order->graph, order->arena);
        dg_trace_facts(order->user, order->account, DG_ON_OBSERVED, order->graph, &facts);
    }
    dg_firings firings = {0};
    dg_error error;
    if (!self->error &&
        !dg_infer(order->rules, order->graph, order->arena, traced ? &firings : NULL, &error))
        fail(self, &error);
    dg_trace_raising(order->user, order->account, order->graph, &firings);
}

static void report(void *context)
{
    const observer *self = context;
    self->order.done(self->order.context, self->error);
}

bool dg_observation_is_large(const dg_graph *graph)
{
    return dg_observation_size(graph) > MANY_TRIPLES;
}

size_t dg_observation_size(const dg_graph *graph)
{
    const dg_graph *below = dg_graph_below(graph);
    return dg_graph_size(graph) - (below ? dg_graph_size(below) : 0);
}

static void conclude(void *context)
{
    observer *self = context;
    const dg_observation *order = &self->order;
    dg_arena_warm(order->arena);
    dg_toil_start(&(dg_toil){order->arena, order->account->loop,
                             dg_observation_is_large(order->graph), infer, report, self});
}

static void follow_up(observer *self);

static void on_fetched(void *context, const dg_error *error)
{
    observer *self = context;
    if (error)
        fail(self, error);
    if (!--self->unfinished)
        follow_up(self);
}

typedef DG_VECTOR(dg_fetch) fetches;

static dg_fetch *batch_for(observer *self, fetches *batches, const dg_selector *selector,
                           const char *value)
{
    const dg_observation *order = &self->order;
    for (size_t i = batches->count; i-- > 0;)
        if (batches->items[i].selector == selector &&
            (batches->items[i].values.count < selector->batch ||
             dg_strings_have(&batches->items[i].values, value)))
            return &batches->items[i];
    DG_PUSH(
        order->arena, *batches,
        {.account = order->account,
         .arena = order->arena,
         .selector = selector,
         .records = {.graph = order->graph},
         .done = on_fetched,
         .context = self,
         .user = order->user,
         .sponsors = order->user ? (dg_sponsors){order->user->request, NULL} : order->sponsors});
    return &batches->items[batches->count - 1];
}

static void add_value(observer *self, fetches *batches, const dg_selector *selector, dg_term value)
{
    const char *text = value ? dg_spelling(dg_graph_terms(self->order.graph), value) : NULL;
    dg_fetch *batch = batch_for(self, batches, selector, text);
    if (text && !dg_strings_have(&batch->values, text))
        DG_PUSH(self->order.arena, batch->values, text);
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
    DG_EACH (batch, *batches)
        if (self->carpool)
            dg_carpool_fetch(self->carpool, batch);
        else
            dg_fetch_start(batch);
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
    dg_observe_through(NULL, observation, queries);
}

void dg_observe_through(dg_carpool *carpool, const dg_observation *observation,
                        const dg_queries *queries)
{
    observer *self = DG_NEW(observation->arena, observer);
    *self = (observer){.order = *observation, .carpool = carpool};
    fetches batches = {0};
    DG_EACH (query, *queries)
        add_query(self, &batches, *query);
    if (!start(self, &batches))
        dg_after_delay(observation->arena, observation->account->loop, 0, conclude, self);
}
