#include "broker/errands.h"

#include "base/clock.h"
#include "base/log.h"
#include "broker/allotment.h"
#include "broker/broker.h"
#include "broker/postponed.h"
#include "broker/terms.h"
#include "enact/tenant.h"
#include "store/records.h"

enum {
    MOST_ATTEMPTS = 10,
    PAUSE_AFTER_REFUSAL = 60,
};

typedef struct {
    dg_office *office;
    dg_arena *arena;
    const char *name, *id, *user, *account;
    long long attempt;
    const char *machine;
    dg_site *site;              /* of its order; NULL until it has one */
    const char *cloud, *tenant; /* that account's when the machine was made; NULL if unknown */
    dg_error failure;
    bool traceless;
} errand;

/* NULL if it is under way already. */
static errand *begin(dg_office *office, const dg_reservation *reservation, const char *purpose)
{
    dg_arena *scratch = dg_arena_new();
    const char *name = dg_concat(scratch, purpose, " ", reservation->id);
    dg_arena *arena = dg_errand_begin(office, name);
    errand *self = arena ? DG_NEW(arena, errand) : NULL;
    if (self)
        *self = (errand){.office = office,
                         .arena = arena,
                         .name = dg_copy(arena, name),
                         .id = dg_copy(arena, reservation->id),
                         .user = dg_copy(arena, reservation->user),
                         .account = dg_yard_of(reservation->slot.berth)->account,
                         .attempt = dg_json_integer(reservation->document, "attempts", 0),
                         .machine = dg_copy(arena, reservation->machine),
                         .cloud = dg_copy(arena, dg_reservation_text(reservation, "cloud")),
                         .tenant = dg_copy(arena, dg_reservation_text(reservation, "tenant"))};
    dg_arena_free(scratch);
    return self;
}

static void end(void *context, const dg_error *error)
{
    (void)error;
    const errand *self = context;
    dg_errand_end(self->office, self->name);
}

/* NULL if the account has left the configuration. */
static dg_site *take_site(errand *self)
{
    dg_engine *engine = self->office->core->current;
    dg_engine_hold(engine, self->arena);
    return self->site = dg_site_keyed(engine, self->account);
}

static void touch(const errand *self)
{
    dg_book_touch(self->office->book, dg_book_find(self->office->book, self->id));
    dg_office_stir(self->office);
}

/* A machine that its provider has lost still has its note. */
static void forget_machine(void *context)
{
    const errand *self = context;
    const dg_site *site = dg_site_keyed(self->office->core->current, self->account);
    if (site)
        dg_overlay_drop(site->overlay, self->office->compute, self->machine);
    dg_meter_close(self->office->meters, self->account, self->machine);
    touch(self);
}

static void hold_up(void *context)
{
    const errand *self = context;
    const dg_reservation *reservation = dg_book_find(self->office->book, self->id);
    if (reservation && dg_same(reservation->machine, self->machine))
        dg_book_amend(self->office->book, reservation,
                      json_pack("{ss}", "held_up",
                                "its provider now leads to another cloud or account; put that "
                                "back, or have an admin cancel it to leave the machine behind"));
}

static void judge_absence(void *context, const dg_catalog *catalog, const dg_error *error)
{
    (void)catalog;
    (void)error;
    errand *self = context;
    bool is_astray = (self->cloud && !dg_same(self->cloud, self->site->account->identity)) ||
                     dg_has_other_tenant(self->site, self->tenant);
    dg_take_turn(self->office->turns, is_astray ? hold_up : forget_machine, end, self);
}

static void on_released(void *context, const dg_answer *answer)
{
    errand *self = context;
    const dg_error *error = answer->error;
    if (error && error->cause == DG_MISSING) {
        dg_recheck_tenant(self->site, self->tenant);
        dg_catalogs_get(self->site->catalogs, self->site->account, self->arena, judge_absence,
                        self);
        return;
    }
    if (error)
        dg_log_line(DG_WARNING, "reservation", NULL,
                    "the machine of reservation %s is not released yet: %s", self->id,
                    error->message);
    touch(self);
    end(self, NULL);
}

/* In its user's name, but whatever has become of that user's rights or of its ownership. */
static void order_release(errand *self)
{
    dg_site *site = take_site(self);
    if (!site) {
        end(self, NULL);
        return;
    }
    dg_user *user = DG_NEW(self->arena, dg_user);
    *user = (dg_user){.name = self->user, .role = DG_ROLE_ADMIN};
    DG_PUSH(self->arena, user->providers, dg_copy(self->arena, site->account->name));
    if (site->account->config->user)
        user->own_providers = user->providers;
    dg_arena *arena = dg_arena_new();
    dg_request *request = DG_NEW(arena, dg_request);
    *request = (dg_request){.intent = DG_DELETE,
                            .id = dg_copy(arena, self->machine),
                            .entity.kind = self->office->compute};
    dg_broker_order(site->engine, arena,
                    &(dg_order){.site = site,
                                .user = user,
                                .request = request,
                                .answer = on_released,
                                .context = self});
}

void dg_release(dg_office *office, const dg_reservation *reservation)
{
    errand *self = reservation->machine ? begin(office, reservation, "release") : NULL;
    if (self)
        order_release(self);
}

static bool may_pass(dg_cause cause)
{
    return cause == DG_QUOTA || cause == DG_THROTTLED || cause == DG_UNAVAILABLE ||
           cause == DG_UPSTREAM || cause == DG_TIMEOUT;
}

bool dg_may_try_again(const dg_reservation *reservation, dg_cause cause)
{
    bool has_tries = dg_json_integer(reservation->document, "attempts", 0) + 1 < MOST_ATTEMPTS;
    return may_pass(cause) && (cause == DG_QUOTA || has_tries) && !reservation->group &&
           !dg_reservation_text(reservation, "outcome");
}

void dg_wait_again(dg_office *office, dg_reservation *reservation, const char *reason)
{
    long long attempts = dg_json_integer(reservation->document, "attempts", 0) + 1;
    json_t *offers = json_copy(json_object_get(reservation->document, "offers"));
    size_t refused = dg_offer_booked(reservation);
    json_array_append(offers, json_array_get(offers, refused));
    json_array_remove(offers, refused);
    bool has_tried_all = attempts % (long long)json_array_size(offers) == 0;
    dg_time earliest = (dg_time)dg_date() + (has_tried_all ? PAUSE_AFTER_REFUSAL : 0);
    dg_booking_put(&reservation->booking, (dg_slot){0});
    dg_book_amend_slot(office->book, reservation,
                       json_pack("{ss so sI sI ss sn sn sn}", "state", dg_stage_name(DG_WAITING),
                                 "offers", offers, "attempts", attempts, "earliest", earliest,
                                 "reason", dg_as_reason(reason), "due", "taken", "machine"));
}

static void record_failure(const errand *self, dg_reservation *reservation)
{
    dg_cause cause = self->failure.cause;
    if (cause == DG_UNAVAILABLE && !self->traceless &&
        (dg_time)dg_date() < dg_sooner_of(reservation->slot.end, reservation->slot.start + 3600))
        return; /* its operation may go on, and a repeat will tell */
    if (self->traceless && dg_may_try_again(reservation, cause)) {
        dg_wait_again(self->office, reservation, self->failure.message);
        return;
    }
    dg_reservation_end(self->office, reservation, "failed", self->failure.message);
    dg_book_close(self->office->book, reservation, dg_reservation_text(reservation, "outcome"),
                  dg_reservation_text(reservation, "reason"));
}

/* The machine that an order of this reservation has made or is making, or NULL. A repeat may be
 * refused before it finds the first order, so its failure does not say that there is none. */
static const dg_tab *tab_of_launch(const errand *self)
{
    const dg_total *total = dg_total_of(self->office->meters, DG_OF_ACCOUNT, self->account);
    const dg_tab *tab = LIST_FIRST(&total->tabs);
    while (tab && !dg_same(tab->most.reservation, self->id))
        tab = LIST_NEXT(tab, peers[DG_OF_ACCOUNT]);
    return tab;
}

/* Leaves `machine` set only if no reservation wants it. */
static void record_launch(void *context)
{
    errand *self = context;
    dg_book *book = self->office->book;
    dg_reservation *reservation = dg_book_find(book, self->id);
    const json_t *ended = dg_records_get(self->office->core->store, DG_ENDED_SHELF, self->id);
    if (dg_same(reservation ? reservation->machine : dg_json_string(ended, "machine"),
                self->machine))
        self->machine = NULL;
    if (!reservation || reservation->stage != DG_STARTING || reservation->machine ||
        dg_json_integer(reservation->document, "attempts", 0) != self->attempt)
        return;
    if (self->failure.cause) {
        const dg_tab *tab = tab_of_launch(self);
        if (!tab)
            record_failure(self, reservation);
        if (!tab || !tab->meter)
            return;
        self->machine = dg_copy(self->arena, tab->meter->machine);
    }
    bool is_wanted = !dg_reservation_text(reservation, "outcome");
    json_t *changes = json_pack("{ss ss sn ss? ss?}", "machine", self->machine, "state",
                                dg_stage_name(is_wanted ? DG_STARTING : DG_RELEASING), "due",
                                "cloud", self->cloud, "tenant", self->tenant);
    if (is_wanted && !json_object_get(reservation->document, "taken"))
        json_object_set_new(changes, "reason", json_null());
    dg_book_amend(book, reservation, changes);
    self->machine = NULL;
}

static void after_launch(void *context, const dg_error *error)
{
    errand *self = context;
    if (self->machine && !error)
        order_release(self);
    else
        end(self, NULL);
}

static void on_launched(void *context, const dg_answer *answer)
{
    errand *self = context;
    if (answer->error)
        self->failure = *answer->error;
    else
        self->machine = dg_copy(self->arena, answer->entity.id);
    self->traceless = answer->traceless;
    self->cloud = self->site ? self->site->account->identity : NULL;
    self->tenant = self->site ? dg_copy(self->arena, dg_tenant_of(self->site)) : NULL;
    dg_take_turn(self->office->turns, record_launch, after_launch, self);
}

bool dg_has_lost_burst(const dg_reservation *reservation, const dg_site *site)
{
    const json_t *offer = json_array_get(json_object_get(reservation->document, "offers"),
                                         dg_offer_booked(reservation));
    return json_object_get(offer, "spill") && !site->account->config->sale.burst;
}

const dg_user *dg_launcher_of(const dg_office *office, dg_arena *arena,
                              const dg_reservation *reservation)
{
    const dg_engine *engine = office->core->current;
    const dg_site *site = dg_site_of_berth(office, reservation->slot.berth);
    const dg_user *former =
        dg_user_from_json(arena, json_object_get(reservation->document, "rights"));
    const dg_user *user = former ? office->renew_rights(engine, arena, former) : NULL;
    bool may_create =
        site && user && user->role != DG_ROLE_READ && dg_user_uses(user, site->account->config);
    return may_create && !dg_has_lost_burst(reservation, site) ? user : NULL;
}

void dg_launch(dg_office *office, const dg_reservation *reservation)
{
    errand *self = reservation->stage == DG_STARTING ? begin(office, reservation, "launch") : NULL;
    if (!self)
        return;
    dg_engine *engine = office->core->current;
    const dg_site *site = take_site(self);
    const dg_user *user = dg_launcher_of(office, self->arena, reservation);
    dg_arena *arena = dg_arena_new();
    dg_request *request = dg_create_from_json(
        arena, office, json_object_get(reservation->document, "create"), self->id);
    if (!request || !user) {
        dg_error error;
        dg_fail(&error, DG_FORBIDDEN, "%s" DG_MAY_NOT_LAUNCH, self->user);
        dg_arena_free(arena);
        on_launched(self, &(dg_answer){.error = &error, .traceless = true});
        return;
    }
    request->provider = dg_copy(arena, site->account->name);
    const char *key = dg_format(self->arena, "reservation %s, try %lld", self->id, self->attempt);
    dg_broker_order(
        engine, arena,
        &(dg_order){
            .user = user, .request = request, .answer = on_launched, .context = self, .key = key});
}
