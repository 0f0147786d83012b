#include "provider/fetch.h"

#include "provider/call.h"
#include "provider/trace.h"

enum {
    MAX_PAGES = 10000
};

typedef struct {
    dg_fetch order;
    dg_arena *scratch; /* of the page under way */
    const char *page;  /* what asks for it, or NULL */
    size_t pages;
} pager;

static void add_input(dg_arena *arena, dg_pairs *inputs, const char *name, size_t number,
                      const char *value)
{
    const char *star = strchr(name, '*');
    DG_PUSH(
        arena, *inputs,
        {star ? dg_numbered(arena, (dg_text){name, (size_t)(star - name)}, number, star + 1) : name,
         value});
}

static dg_pairs inputs_of(const pager *self)
{
    const dg_fetch *order = &self->order;
    dg_pairs inputs = {0};
    DG_EACH (input, order->selector->inputs) {
        dg_term constant = input->value.constant;
        for (size_t i = 0; i < (constant ? 1 : order->values.count); i++)
            add_input(self->scratch, &inputs, input->name, i + 1,
                      constant ? dg_spelling(order->account->mapping->terms, constant)
                               : order->values.items[i]);
    }
    if (self->page)
        DG_PUSH(self->scratch, inputs, {order->selector->read->paging.input, self->page});
    return inputs;
}

static void end_page(void *context)
{
    pager *self = context;
    dg_arena_free(self->scratch);
    self->scratch = NULL;
}

/* Notes the next page, or NULL after the last. */
static bool turn_page(pager *self, const dg_call_result *result, dg_error *error)
{
    const dg_fetch *order = &self->order;
    const dg_read *read = order->selector->read;
    const char *account = order->account->name, *last = self->page;
    self->page = NULL;
    if (result->error.cause) {
        *error = result->error;
        return error->cause == DG_MISSING && order->values.count == 1 && !self->pages;
    }
    if (!dg_next_page(order->arena, &read->paging, last, result->captured, &self->page))
        return dg_fail(error, DG_UPSTREAM, "%s: the link to the next page of %s has no %s", account,
                       read->call, read->paging.input);
    if (self->page && (dg_same(self->page, last) || ++self->pages == MAX_PAGES))
        return dg_fail(error, DG_UPSTREAM, "%s: the pages of %s do not end", account, read->call);
    return true;
}

static void ask_for_page(pager *self);

static void on_page(void *context, const dg_call_result *result)
{
    pager *self = context;
    dg_error error;
    bool sound = turn_page(self, result, &error);
    end_page(self);
    if (sound && self->page)
        ask_for_page(self);
    else
        self->order.done(self->order.context, sound ? NULL : &error);
}

static void ask_for_page(pager *self)
{
    const dg_fetch *order = &self->order;
    const dg_read *read = order->selector->read;
    self->scratch = dg_arena_new();
    dg_call call = {.operation = read->call,
                    .inputs = inputs_of(self),
                    .reading = read->reading,
                    .records = order->records,
                    .done = on_page,
                    .context = self,
                    .only_reads = true,
                    .sponsors = order->sponsors};
    dg_trace_call(order->user, order->account, call.operation, &call.inputs);
    dg_call_start(order->account, self->scratch, &call);
}

void dg_fetch_start(const dg_fetch *order)
{
    pager *self = DG_NEW(order->arena, pager);
    *self = (pager){.order = *order, .page = dg_first_page(&order->selector->read->paging)};
    dg_arena_defer(order->arena, end_page, self);
    ask_for_page(self);
}
