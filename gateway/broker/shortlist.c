#include "broker/shortlist.h"

typedef struct dg_shortlist {
    dg_arena *arena;
    dg_text question;
    dg_listings listings;
} shortlist;

static uint64_t suited_by(const dg_hearings *hearings, size_t row)
{
    uint64_t suits = 0;
    const dg_judge *objector = NULL;
    DG_EACH (each, *hearings)
        if (!each->rejection && dg_is_within(&each->bounds, each->stock, row) &&
            !dg_objection(each, row, &objector))
            suits |= 1ULL << (each - hearings->items);
    return suits;
}

dg_listings dg_list_all(dg_arena *arena, const dg_stock *stock, const dg_hearings *hearings)
{
    dg_listings listings = {0};
    const uint32_t *order = NULL;
    DG_EACH (each, *hearings)
        order = order || each->rejection ? order : each->order;
    for (size_t rank = 0; order && rank < stock->count; rank++) {
        const dg_offer *offer = &stock->offers[order[rank]];
        const double *measures = stock->rows[order[rank]].measures;
        uint64_t suits = suited_by(hearings, order[rank]);
        if (suits)
            DG_PUSH(arena, listings,
                    {offer->size, offer->architecture, offer->cores, offer->memory, offer->gpus,
                     measures[DG_BY_DISK], measures[DG_BY_PRICE], suits, .rank = rank});
    }
    return listings;
}

static void append_names(dg_buffer *out, const dg_strings *names)
{
    dg_append_text(out, (dg_text){(const char *)&names->count, sizeof names->count});
    DG_EACH (name, *names)
        dg_append_text(out, (dg_text){*name, strlen(*name) + 1});
}

/* All that the answer depends on; or nothing if a policy judges the offers anew each time. */
static dg_text question_of(dg_arena *arena, const dg_hearings *hearings, bool scarce)
{
    dg_buffer out = {.arena = arena};
    dg_append(&out, scarce ? "s" : "p");
    DG_EACH (each, *hearings) {
        dg_append(&out, each->rejection ? "-" : "+");
        if (each->rejection)
            continue;
        const dg_bench *bench = each->session->bench;
        if (each->order != each->stock->orders[bench->index])
            return (dg_text){0};
        dg_append_text(&out, (dg_text){(const char *)&bench->index, sizeof bench->index});
        dg_append_text(&out,
                       (dg_text){(const char *)each->bounds.least, sizeof each->bounds.least});
        dg_append_text(&out, (dg_text){(const char *)each->bounds.most, sizeof each->bounds.most});
        append_names(&out, &each->bounds.architectures);
        append_names(&out, &each->bounds.sizes);
    }
    return (dg_text){out.data, out.size};
}

static dg_listings copy_of(dg_arena *arena, dg_listings listings)
{
    DG_DETACH(arena, listings);
    return listings;
}

static void forget(void *context)
{
    dg_arena_free(((shortlist *)context)->arena);
}

dg_listings dg_shortlist_of(dg_arena *arena, dg_stock *stock, const dg_hearings *hearings,
                            bool scarce)
{
    if (!stock->shortlist) {
        stock->shortlist = DG_NEW(stock->arena, shortlist);
        dg_arena_defer(stock->arena, forget, stock->shortlist);
    }
    shortlist *last = stock->shortlist;
    dg_text question = question_of(arena, hearings, scarce);
    if (!question.size || question.size != last->question.size ||
        memcmp(question.data, last->question.data, question.size) != 0) {
        dg_arena *scratch = dg_arena_new();
        dg_listings listings = dg_list_all(scratch, stock, hearings);
        dg_winnow(&listings, scarce);
        forget(last);
        last->arena = dg_arena_new();
        last->question = (dg_text){dg_copy_text(last->arena, question), question.size};
        last->listings = copy_of(last->arena, listings);
        dg_arena_free(scratch);
    }
    return copy_of(arena, last->listings);
}
