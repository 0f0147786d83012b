#include "broker/hearing.h"

#include <math.h>
#include <stdlib.h>

bool dg_session_open(dg_arena *arena, const dg_bench *bench, dg_graph *situation,
                     dg_session *session, dg_error *error)
{
    dg_terms *terms = dg_graph_terms(situation);
    *session =
        (dg_session){arena, bench, DG_NEW_ARRAY(arena, const dg_graph *, bench->judges.count)};
    for (size_t i = 0; i < bench->judges.count; i++) {
        const dg_judge *judge = &bench->judges.items[i];
        dg_graph *graph = i ? dg_graph_new(arena, terms, situation) : situation;
        for (size_t k = 0; k < judge->use->arguments.count; k++)
            dg_state_text(graph, dg_integer(terms, (int64_t)k), AL_ARGUMENT,
                          judge->use->arguments.items[k]);
        if (!dg_infer(judge->policy->of_situation, graph, arena, NULL, error))
            return false;
        session->graphs[i] = graph;
    }
    return true;
}

/* The situation laid over the offers, with the deductions of the rules that need both. */
static const dg_graph *joined(dg_arena *arena, const dg_policy *policy, const dg_graph *situation,
                              const dg_graph *offers, dg_error *error)
{
    const dg_terms *from = dg_graph_terms(situation);
    dg_terms *terms = dg_terms_over(arena, dg_graph_terms(offers));
    dg_graph *graph = dg_graph_new(arena, terms, offers);
    DG_EACH_MATCH (fact, situation, DG_NONE, DG_NONE, DG_NONE)
        dg_graph_add(graph, dg_import(terms, from, fact.triple.subject),
                     dg_import(terms, from, fact.triple.predicate),
                     dg_import(terms, from, fact.triple.object));
    return dg_infer(policy->of_both, graph, arena, NULL, error) ? graph : NULL;
}

static void take_rejection(dg_hearing *self, const dg_judge *judge, const dg_graph *graph,
                           dg_term provider)
{
    static const struct {
        dg_term property;
        dg_cause cause;
    } KINDS[] = {{AL_LACKS, DG_MISSING}, {AL_UNFIT, DG_INVALID}, {AL_REJECTED, DG_FORBIDDEN}};
    for (size_t i = 0; i < DG_COUNT(KINDS) && !self->rejection; i++) {
        dg_term reason = dg_graph_object(graph, provider, KINDS[i].property);
        if (!reason)
            continue;
        self->cause = KINDS[i].cause;
        self->rejection = dg_spelling(dg_graph_terms(graph), reason);
        if (judge->policy->index)
            self->rejection =
                dg_format(self->session->arena, "%s (%s)", self->rejection, judge->use->name);
    }
}

static bool hear_judge(dg_hearing *self, size_t seat, dg_term provider, dg_error *error)
{
    dg_arena *arena = self->session->arena;
    const dg_judge *judge = &self->session->bench->judges.items[seat];
    const dg_policy *policy = judge->policy;
    const dg_graph *graph = self->session->graphs[seat];
    dg_judgement *judgement = &self->judgements[seat];
    if (policy->of_both) {
        const dg_terms *from = dg_graph_terms(graph);
        graph = joined(arena, policy, graph, judgement->of_offers.graph, error);
        if (!graph || !dg_appraise(arena, self->stock, policy, graph, &judgement->of_offers, error))
            return false;
        provider = dg_import(dg_graph_terms(graph), from, provider);
    }
    take_rejection(self, judge, graph, provider);
    bool bounded = dg_tighten(arena, &self->bounds, graph, provider);
    self->particular = self->particular || judgement->of_offers.opinions || (bounded && seat);
    dg_term image = dg_graph_object(graph, provider, AL_MUST_BOOT);
    self->image = image ? dg_spelling(dg_graph_terms(graph), image) : self->image;
    return dg_opinion_of(graph, provider, policy, &judgement->of_provider, error);
}

static double rank_of(const dg_judgement *judgement, size_t row, size_t rank)
{
    const dg_opinion *opinions = judgement->of_offers.opinions;
    return opinions ? opinions[row].ranks[rank] : INFINITY;
}

dg_difference dg_difference_of(const dg_hearing *one, size_t row, const dg_hearing *other,
                               size_t other_row)
{
    size_t judges = one->session->bench->judges.count;
    for (size_t seat = 0; seat < judges; seat++)
        for (size_t rank = 0; rank < DG_RANKS; rank++) {
            const dg_judgement *a = &one->judgements[seat], *b = &other->judgements[seat];
            dg_difference found = {seat, rank, a->of_provider.ranks[rank],
                                   b->of_provider.ranks[rank]};
            if (found.first == found.second)
                found =
                    (dg_difference){seat, rank, rank_of(a, row, rank), rank_of(b, other_row, rank)};
            if (found.first != found.second)
                return found;
        }
    return (dg_difference){.judge = judges};
}

static int by_rank(const void *a, const void *b, void *hearing)
{
    uint32_t one = *(const uint32_t *)a, other = *(const uint32_t *)b;
    dg_difference difference = dg_difference_of(hearing, one, hearing, other);
    if (difference.first != difference.second)
        return difference.first < difference.second ? -1 : 1;
    return one < other ? -1 : one > other;
}

static const uint32_t *sorted(dg_arena *arena, dg_hearing *self)
{
    uint32_t *order = DG_NEW_ARRAY(arena, uint32_t, self->stock->count);
    for (uint32_t i = 0; i < self->stock->count; i++)
        order[i] = i;
    qsort_r(order, self->stock->count, sizeof *order, by_rank, self);
    return order;
}

bool dg_hear(const dg_session *session, dg_term provider, dg_stock *stock, dg_hearing *hearing,
             dg_error *error)
{
    const dg_bench *bench = session->bench;
    *hearing =
        (dg_hearing){.session = session,
                     .stock = stock,
                     .judgements = DG_NEW_ARRAY(session->arena, dg_judgement, bench->judges.count),
                     .bounds = dg_no_bounds()};
    bool order_lasts = true;
    /* All first, since the stock's terms may not grow once others lie over them. */
    for (size_t i = 0; i < bench->judges.count; i++) {
        const dg_policy *policy = bench->judges.items[i].policy;
        const dg_appraisal *appraisal = dg_stock_appraisal(stock, policy, error);
        if (!appraisal)
            return false;
        hearing->judgements[i].of_offers = *appraisal;
        order_lasts = order_lasts && !policy->of_both;
    }
    for (size_t i = 0; i < bench->judges.count && !hearing->rejection; i++)
        if (!hear_judge(hearing, i, provider, error))
            return false;
    if (hearing->rejection)
        return true;
    if (order_lasts && !stock->orders[bench->index])
        stock->orders[bench->index] = sorted(stock->arena, hearing);
    hearing->order = order_lasts ? stock->orders[bench->index] : sorted(session->arena, hearing);
    hearing->particular = hearing->particular || hearing->bounds.least[DG_BY_GPUS] > 0;
    return true;
}

const char *dg_objection(const dg_hearing *hearing, size_t row, const dg_judge **objector)
{
    const dg_bench *bench = hearing->session->bench;
    for (size_t i = 0; i < bench->judges.count; i++) {
        const dg_opinion *opinions = hearing->judgements[i].of_offers.opinions;
        if (opinions && opinions[row].rejection) {
            *objector = &bench->judges.items[i];
            return opinions[row].rejection;
        }
    }
    return NULL;
}
