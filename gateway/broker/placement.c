#include "broker/placement.h"

#include "base/json.h"
#include "broker/bidder.h"
#include "broker/broker.h"
#include "broker/report.h"
#include "broker/tender.h"
#include "broker/terms.h"
#include "config/audit.h"
#include "enact/discretion.h"
#include "provider/templates.h"

/* It lies in the order's arena, which each of its operations holds for the request's sake. */
typedef struct {
    dg_arena *arena;
    size_t holders;
    dg_order order;
    dg_inquiry inquiry;
    const dg_ranking *ranking;
    DG_VECTOR(const dg_offer *) untried; /* the best last */
    const dg_offer *offer;
    const dg_promise *promise; /* if the order accepts a bid of this gateway's */
    const dg_error *veto;      /* if that bid is not open */
    dg_error refusal;          /* all so far */
    dg_strings tried;          /* providers */
    size_t lacked_room;        /* how many offers they had no room for */
    bool may_be_possible;      /* a refusal has had a cause other than the request itself */
} placement;

const dg_offer *dg_offer_in_hand(const void *context)
{
    return ((const placement *)context)->offer;
}

const dg_error *dg_veto_on(const void *context)
{
    return ((const placement *)context)->veto;
}

dg_strings dg_templates_for(dg_arena *arena, const dg_offer *offer)
{
    const dg_hub *hub = offer->site->engine->hub;
    dg_strings templates = {0};
    if (offer->image)
        DG_PUSH(arena, templates, dg_copy(arena, offer->image));
    DG_EACH (base, hub->categories)
        if (offer->imposed && (*base)->node == OCCI_SIZE_TEMPLATE) {
            dg_occi_category name =
                dg_template_name(arena, offer->site->account, *base, offer->size);
            DG_PUSH(arena, templates, dg_type_id(arena, &name));
        }
    return templates;
}

static void release(void *context)
{
    placement *self = context;
    if (!--self->holders)
        dg_arena_free(self->arena);
}

static void finish(placement *self, const dg_answer *answer)
{
    dg_reject_losers(self->ranking, answer->error && answer->traceless ? NULL : self->offer);
    self->order.answer(self->order.context, answer);
    release(self);
}

/* That a provider lacks the template says less than any other refusal. */
static void add_refusal(placement *self, dg_cause cause, const char *message, bool is_final)
{
    dg_error *refusal = &self->refusal;
    bool is_telling = !refusal->cause || refusal->cause == DG_MISSING || is_final;
    if (!strstr(refusal->message, message))
        dg_fail(refusal, refusal->cause, "%s%s%s", refusal->message, refusal->cause ? "; " : "",
                message);
    if (is_telling)
        refusal->cause = cause;
}

static bool is_last_of_its_site(const dg_standings *standings, const dg_standing *standing)
{
    return standing == &standings->items[standings->count - 1] ||
           standing[1].offer.site != standing->offer.site;
}

/* When every offer has failed, the other providers' rejections complete the story. */
static void add_rejections(placement *self)
{
    const dg_standings *rejected = &self->ranking->rejected;
    bool is_full = self->lacked_room > 1 && self->refusal.cause == DG_QUOTA;
    DG_EACH (standing, *rejected) {
        const dg_site *site = standing->offer.site;
        if (!is_last_of_its_site(rejected, standing) ||
            dg_strings_have(&self->tried, site->account->name))
            continue;
        add_refusal(self, standing->cause, dg_rejection_in_words(self->arena, standing), false);
        is_full = is_full || (standing->tentative && standing->cause == DG_UNAVAILABLE);
    }
    if (is_full)
        self->refusal.cause = DG_UNAVAILABLE;
}

static const char *plan_with_ranking(const placement *self, const char *plan)
{
    dg_buffer text = {.arena = self->arena};
    dg_appendf(&text, "%s\nOffers:\n", plan);
    dg_write_ranking(&text, dg_json_keep(self->arena, dg_ranking_to_json(self->ranking)));
    return dg_buffer_string(&text);
}

static void pass_over(placement *self, const dg_site *site)
{
    size_t kept = 0;
    DG_EACH (offer, self->untried)
        if ((*offer)->site != site)
            self->untried.items[kept++] = *offer;
    self->untried.count = kept;
}

static bool is_the_requests_fault(dg_cause cause)
{
    return cause == DG_INVALID || cause == DG_MISSING;
}

/* The rules may let a provider have what all others find impossible. False unless they are asked.
 */
static bool rank_again(placement *self)
{
    bool any_barred = false;
    DG_EACH (standing, self->ranking->rejected)
        if (standing->cause == DG_FORBIDDEN)
            any_barred = true;
        else if (!is_the_requests_fault(standing->cause))
            return false;
    if (!any_barred || self->may_be_possible || self->inquiry.impossible)
        return false;
    dg_reject_losers(self->ranking, NULL);
    self->inquiry.impossible = true;
    dg_rank_offers(&self->inquiry);
    return true;
}

static void try_next(placement *self);

/* What is missing was named by the user, and must read the same whether or not it is another's. */
static void on_refused(placement *self, dg_answer answer)
{
    const dg_error *error = answer.error;
    dg_cause cause = error->cause;
    add_refusal(self, cause,
                cause == DG_MISSING
                    ? error->message
                    : dg_conceal_others(answer.site, self->order.user, error->message, self->arena),
                !answer.traceless || (cause == DG_UNAVAILABLE && answer.operation));
    self->may_be_possible = self->may_be_possible || !is_the_requests_fault(cause);
    self->lacked_room += answer.operation && dg_means_no_room(cause);
    /* Another size is worth a try only if the provider was reached, and minded this one. */
    bool size_may_matter = cause == DG_INVALID || (answer.operation && dg_means_no_room(cause));
    if (self->offer && !(self->offer->imposed && size_may_matter))
        pass_over(self, answer.site);
    if (answer.traceless && self->untried.count) {
        try_next(self);
        return;
    }
    if (answer.traceless && self->ranking && rank_again(self))
        return;
    if (answer.traceless && self->ranking)
        add_rejections(self);
    answer.error = &self->refusal;
    finish(self, &answer);
}

static void on_answer(void *context, const dg_answer *given)
{
    placement *self = context;
    dg_answer answer = *given;
    answer.site = self->order.site;
    if (answer.error) {
        on_refused(self, answer);
        return;
    }
    if (answer.plan && self->ranking && self->order.request->entity.kind->boots)
        answer.plan = plan_with_ranking(self, answer.plan);
    finish(self, &answer);
}

static void start(placement *self, dg_arena *arena, dg_choice choice)
{
    dg_order order = self->order;
    order.answer = on_answer;
    order.context = self;
    order.choice = choice;
    self->holders++;
    dg_arena_defer(arena, release, self);
    dg_operation_start(arena, &order);
}

static void try_next(placement *self)
{
    dg_arena *arena = dg_arena_new();
    self->offer = self->untried.items[--self->untried.count];
    self->order.site = self->offer->site;
    DG_PUSH(self->arena, self->tried, self->offer->site->account->name);
    dg_choice choice = {.templates = dg_templates_for(arena, self->offer),
                        .bid = self->offer->bid,
                        .promised = self->promise ||
                                    dg_request_text(self->order.request, DG_RESERVATION_ID)};
    DG_EACH (other, self->untried)
        if ((*other)->site != self->offer->site && !self->promise)
            choice.movable = self->order.request->entity.kind->boots;
    start(self, arena, choice);
}

static void refuse(placement *self)
{
    const dg_order *order = &self->order;
    if (!self->refusal.cause)
        dg_fail(&self->refusal, DG_MISSING, "there is no such provider for this user");
    if (!order->dry_run && !self->tried.count)
        dg_audit_change(order->user, "create", order->request->entity.kind->rendered.location,
                        dg_concat(self->arena, "refused: ", self->refusal.message, ""));
    finish(self, &(dg_answer){.error = &self->refusal, .traceless = true});
}

static void enlist(placement *self, const dg_offer *offer)
{
    if (dg_strings_have(&self->tried, offer->site->account->name))
        return;
    if (!self->promise || dg_keeps_promise(self->promise, offer))
        DG_PUSH(self->arena, self->untried, offer);
    else
        add_refusal(self, DG_UNAVAILABLE, "what else there is falls short of the bid", false);
}

/* A forecast may be wrong, and a repeat needs no room: so one that is only tentatively rejected is
 * tried if there is no other. */
static void line_up(placement *self)
{
    const dg_ranking *ranking = self->ranking;
    const dg_standing *tentative = NULL;
    DG_EACH (standing, ranking->rejected)
        tentative = !tentative && standing->tentative ? standing : tentative;
    if (tentative && !ranking->ranked.count)
        enlist(self, &tentative->offer);
    for (size_t i = ranking->ranked.count; i-- > 0;)
        enlist(self, &ranking->ranked.items[i].offer);
}

static void on_ranked(void *context, const dg_ranking *ranking, const dg_error *error)
{
    placement *self = context;
    self->ranking = ranking;
    if (error)
        self->refusal = *error;
    else
        line_up(self);
    if (self->untried.count) {
        try_next(self);
        return;
    }
    if (ranking)
        add_rejections(self);
    refuse(self);
}

/* False if the order has gone its way. A repeat finds its bid closed, and must still be able to
 * join the first; so it is refused only as it begins, at any of its user's sites. */
static bool redeem(placement *self, const dg_engine *engine)
{
    dg_order *order = &self->order;
    dg_site *any = NULL;
    for (size_t i = 0; order->accepts && i < engine->sites.count; i++)
        if (dg_user_uses(order->user, engine->sites.items[i]->account->config))
            any = engine->sites.items[i];
    if (!any || order->dry_run)
        return true;
    dg_error *veto = DG_NEW(self->arena, dg_error);
    self->promise =
        dg_bid_redeem(self->arena, engine->core, order->user, order->accepts, order->request, veto);
    if (self->promise)
        return true;
    self->veto = veto;
    order->site = any;
    start(self, dg_arena_new(), (dg_choice){0});
    return false;
}

void dg_broker_order(dg_engine *engine, dg_arena *arena, const dg_order *order)
{
    placement *self = DG_NEW(arena, placement);
    *self = (placement){.arena = arena, .holders = 1, .order = *order};
    dg_engine_hold(engine, arena);
    if (order->request->intent != DG_CREATE) {
        start(self, dg_arena_new(), (dg_choice){0});
        return;
    }
    self->order.user = dg_user_copy(arena, order->user);
    if (!redeem(self, engine))
        return;
    self->inquiry = (dg_inquiry){.arena = arena,
                                 .engine = engine,
                                 .user = self->order.user,
                                 .request = self->promise ? self->promise->request : order->request,
                                 .tender.firm = !order->dry_run,
                                 .depth = DG_OFFERS_TRIED,
                                 .terse = !order->dry_run,
                                 .done = on_ranked,
                                 .context = self};
    dg_rank_offers(&self->inquiry);
}
