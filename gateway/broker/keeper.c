#include "broker/keeper.h"

#include "base/clock.h"
#include "broker/allotment.h"
#include "broker/cap.h"
#include "broker/errands.h"
#include "broker/reuse.h"
#include "broker/webhook.h"
#include "enact/oversight.h"
#include "enact/steward.h"
#include "store/records.h"

#include <math.h>

static const char ROUND[] = "the keeper's round";
static const double INJECTED_TICK = 0.05;

enum {
    GRACE = 60,        /* seconds by which a start may be late, and keep its slot */
    REPEAT_AFTER = 30, /* seconds after which any gateway repeats an order that has had no result */
    KEPT_FOR = 30 * 24 * 3600, /* once it has ended */
};

typedef void errand(dg_office *office, const dg_reservation *reservation);

typedef struct {
    errand *run;
    const char *id;
} chore;

typedef struct {
    dg_office *office;
    dg_arena *arena;
    dg_time now;
    DG_VECTOR(chore) chores; /* for when the round is durable */
} keeping;

typedef void step(keeping *self, dg_reservation *reservation);

static void plan(keeping *self, errand *run, const dg_reservation *reservation)
{
    DG_PUSH(self->arena, self->chores, {run, dg_copy(self->arena, reservation->id)});
}

static dg_site *site_of(const keeping *self, const dg_reservation *reservation)
{
    return dg_site_keyed(self->office->core->current, dg_yard_of(reservation->slot.berth)->account);
}

static const dg_note *note_of(const keeping *self, const dg_reservation *reservation)
{
    return dg_overlay_find(site_of(self, reservation)->overlay, self->office->compute,
                           reservation->machine);
}

static void give_up(keeping *self, dg_reservation *reservation)
{
    const char *last = dg_text_in(reservation, "reason");
    dg_reservation_end(self->office, reservation, "failed",
                       dg_concat(self->arena,
                                 reservation->group ? "its group was not running in time"
                                                    : "it could not be started in time",
                                 last ? ": " : "", last ? last : ""));
}

/* A whole slot if there is one; and otherwise what is left of its own. */
static void rebook(keeping *self, dg_reservation *reservation)
{
    dg_scheduler scheduler = {.arena = self->arena, .now = self->now};
    dg_slot old = reservation->slot;
    dg_booking_put(&reservation->booking, (dg_slot){0});
    if (dg_schedule(&scheduler, &reservation->booking, DG_BY_MOVING)) {
        dg_allotment_write(self->office, &scheduler);
        return;
    }
    if (old.end > self->now)
        dg_booking_put(&reservation->booking, (dg_slot){old.berth, self->now, old.end});
    dg_book_amend_slot(self->office->book, reservation, json_object());
}

static void leave_provider(keeping *self, dg_reservation *reservation)
{
    const char *reason = dg_concat(self->arena, site_of(self, reservation)->account->name,
                                   " no longer has burst: true", "");
    if (reservation->group || reservation->booking.berth_count == 1) {
        dg_reservation_end(self->office, reservation, "failed", reason);
        return;
    }
    json_t *offers = json_copy(json_object_get(reservation->document, "offers"));
    json_array_remove(offers, (size_t)(reservation->slot.berth - reservation->berths));
    dg_booking_put(&reservation->booking, (dg_slot){0});
    dg_book_amend_slot(self->office->book, reservation,
                       json_pack("{so ss sn}", "offers", offers, "reason", reason, "owed"));
}

static void launch(keeping *self, dg_reservation *reservation)
{
    plan(self, dg_launch, reservation);
    dg_book_amend(self->office->book, reservation,
                  json_pack("{ss sI sn}", "state", dg_stage_name(DG_STARTING), "due",
                            self->now + REPEAT_AFTER, "owed"));
}

static bool has_room(const dg_reservation *reservation)
{
    const dg_berth *berth = reservation->slot.berth;
    return dg_load_fits(berth->load, dg_yard_of(berth)->occupied, berth->pool->room);
}

static void start(keeping *self, dg_reservation *reservation)
{
    if (dg_launcher_of(self->office, self->arena, reservation) &&
        dg_reuse(self->office, reservation, self->now))
        return;
    if (has_room(reservation))
        launch(self, reservation);
    else
        dg_evict_idle(self->office, reservation->slot.berth);
}

static step *step_while_waiting(const keeping *self, const dg_reservation *reservation)
{
    dg_slot slot = reservation->slot;
    dg_time now = self->now;
    if (!slot.berth)
        return now > reservation->booking.latest ? give_up : NULL;
    bool is_owed = json_object_get(reservation->document, "owed");
    if ((now > dg_number_in(reservation->document, "give_up", DG_NEVER) && !is_owed) ||
        (reservation->group && now >= slot.end))
        return give_up;
    if (now < slot.start)
        return NULL;
    const dg_site *site = site_of(self, reservation);
    if (site && dg_has_lost_burst(reservation, site))
        return leave_provider;
    if (site && !dg_cap_is_known(site) && now < slot.end)
        return NULL;
    if (!reservation->group && (now > slot.start + GRACE || now >= slot.end))
        return rebook;
    return site ? start : NULL;
}

/* A machine that found no room is released with no outcome, and the reservation then waits again.
 */
static void activate(keeping *self, dg_reservation *reservation)
{
    const char *failure = note_of(self, reservation)->row.message;
    const char *lack = failure ? dg_after(failure, DG_NO_ROOM_AFTER_ALL) : NULL;
    if (lack && dg_may_try_again(reservation, DG_UNAVAILABLE))
        dg_book_amend(self->office->book, reservation,
                      json_pack("{ss ss}", "state", dg_stage_name(DG_RELEASING), "reason",
                                dg_as_reason(lack)));
    else if (failure)
        dg_reservation_end(self->office, reservation, "failed", failure);
    else
        dg_book_amend(self->office->book, reservation,
                      json_pack("{ss sn}", "state", dg_stage_name(DG_ACTIVE), "create"));
}

static void close_without_machine(keeping *self, dg_reservation *reservation)
{
    if (reservation->stage == DG_RELEASING && !dg_text_in(reservation, "outcome")) {
        dg_wait_again(self->office, reservation, dg_text_in(reservation, "reason"));
        return;
    }
    dg_reservation_end(self->office, reservation,
                       reservation->stage == DG_STARTING ? "failed" : "ended",
                       "its machine was deleted");
    dg_book_close(self->office->book, reservation, dg_text_in(reservation, "outcome"),
                  dg_text_in(reservation, "reason"));
}

static void announce(keeping *self, dg_reservation *reservation)
{
    dg_book_amend(self->office->book, reservation,
                  json_pack("{sI}", "announced", reservation->slot.end));
    plan(self, dg_announce, reservation);
}

static bool is_to_be_announced(const keeping *self, const dg_reservation *reservation)
{
    dg_time end = reservation->slot.end;
    return (double)(end - self->now) <= self->office->core->current->config->reservations.notice &&
           dg_text_in(reservation, "webhook") &&
           dg_number_in(reservation->document, "announced", 0) != end;
}

static void expire(keeping *self, dg_reservation *reservation)
{
    bool taken = json_object_get(reservation->document, "taken");
    if (taken || !dg_put_in_pool(self->office, reservation, self->now))
        dg_reservation_end(self->office, reservation, taken ? "preempted" : "ended",
                           dg_text_in(reservation, "reason"));
}

static void release(keeping *self, dg_reservation *reservation)
{
    dg_book_amend(self->office->book, reservation,
                  json_pack("{sI}", "due", self->now + REPEAT_AFTER));
    plan(self, dg_release, reservation);
}

static step *step_with_machine(const keeping *self, const dg_reservation *reservation)
{
    const dg_note *note = note_of(self, reservation);
    if (!note)
        return close_without_machine;
    if (note->deleting)
        return NULL;
    switch (reservation->stage) {
    case DG_STARTING:
        return !note->pending ? activate : self->now >= reservation->slot.end ? expire : NULL;
    case DG_ACTIVE:
        if (is_to_be_announced(self, reservation))
            return announce;
        return self->now >= reservation->slot.end ? expire : NULL;
    case DG_IDLE:
        return self->now >= reservation->due ? expire : NULL;
    default:
        return self->now >= reservation->due ? release : NULL;
    }
}

/* NULL if nothing is due. A gateway leaves alone what has begun at an account that it lacks. */
static step *step_for(const keeping *self, const dg_reservation *reservation)
{
    if (reservation->stage == DG_WAITING)
        return step_while_waiting(self, reservation);
    if (reservation->stage == DG_OVER || !site_of(self, reservation))
        return NULL;
    if (reservation->group && reservation->stage == DG_STARTING &&
        self->now > dg_number_in(reservation->document, "give_up", DG_NEVER) &&
        !dg_text_in(reservation, "outcome"))
        return give_up;
    if (reservation->machine)
        return step_with_machine(self, reservation);
    return self->now >= reservation->due ? launch : NULL;
}

static bool is_about_to_be_taken(const keeping *self, const dg_reservation *reservation)
{
    return json_object_get(reservation->document, "taken") && step_for(self, reservation) == expire;
}

/* One that stands is "owed" its room, and does not time out while that is being cleared. */
static void examine_claim(keeping *self, dg_reservation *claimant)
{
    dg_office *office = self->office;
    step *next = step_for(self, claimant);
    dg_error refusal;
    if (next == give_up || next == rebook || next == leave_provider)
        next(self, claimant);
    if (claimant->stage != DG_WAITING || !claimant->slot.berth || claimant->slot.start > self->now)
        return;
    if (!dg_launcher_of(office, self->arena, claimant)) {
        dg_reservation_end(office, claimant, "failed",
                           dg_concat(self->arena, claimant->user, DG_MAY_NOT_LAUNCH, ""));
    } else if (dg_is_affordable(office, claimant, self->now, &refusal)) {
        if (!claimant->group)
            dg_book_amend(office->book, claimant, json_pack("{sb}", "owed", true));
    } else if (claimant->group) {
        dg_reservation_end(office, claimant, "failed", refusal.message);
    } else {
        dg_booking_put(&claimant->booking, (dg_slot){0});
        dg_book_amend_slot(office->book, claimant,
                           json_pack("{ss}", "reason", dg_as_reason(refusal.message)));
    }
}

/* A machine is taken only for one that can still start. Otherwise it has its slot back. */
static void spare_machines(keeping *self)
{
    bool is_any_at_stake = false;
    dg_reservations claimants = {0};
    DG_EACH_RESERVATION(each, self->office->book)
    {
        is_any_at_stake = is_any_at_stake || is_about_to_be_taken(self, each);
        if (each->stage == DG_WAITING && each->slot.berth && each->slot.start <= self->now &&
            site_of(self, each))
            DG_PUSH(self->arena, claimants, each);
    }
    if (!is_any_at_stake)
        return;
    /* The newest first, which is the one to yield if its user cannot afford them all. */
    for (size_t i = claimants.count; i-- > 0;)
        if (claimants.items[i]->stage == DG_WAITING)
            examine_claim(self, claimants.items[i]);
    dg_allot_freed_room(self->office, self->now);
}

static void take_steps(keeping *self)
{
    dg_reservations due = {0};
    DG_EACH_RESERVATION(each, self->office->book)
    if (step_for(self, each))
        DG_PUSH(self->arena, due, each);
    DG_EACH (each, due) {
        step *next = step_for(self, *each);
        if (next)
            next(self, *each);
    }
}

static void forget_if_old(void *context, const char *id, json_t *document)
{
    const keeping *self = context;
    if (dg_number_in(document, "ended", 0) + KEPT_FOR < self->now)
        dg_records_drop(self->office->core->store, DG_ENDED_SHELF, id);
}

static void keep(void *context)
{
    keeping *self = context;
    dg_office *office = self->office;
    self->now = (dg_time)dg_date();
    dg_book_measure(office->book);
    spare_machines(self);
    take_steps(self);
    dg_allot_freed_room(office, self->now);
    if (self->now / 3600 != office->pruned_at / 3600) {
        office->pruned_at = self->now;
        dg_records_each(office->core->store, DG_ENDED_SHELF, forget_if_old, self);
    }
}

static void look_later(const dg_office *office)
{
    if (!evtimer_pending(office->keeper, NULL))
        dg_timer_set(office->keeper,
                     dg_date_is_injected() ? INJECTED_TICK : 1 - fmod(dg_date(), 1));
}

static void run_chores(void *context, const dg_error *error)
{
    keeping *self = context;
    dg_office *office = self->office;
    DG_EACH (each, self->chores) {
        const dg_reservation *reservation = dg_book_find(office->book, each->id);
        if (reservation && !error)
            each->run(office, reservation);
    }
    if (error)
        evtimer_del(office->keeper);
    else if (office->stirred)
        dg_timer_set(office->keeper, 0);
    look_later(office);
    dg_errand_end(office, ROUND);
}

static bool is_anything_due(dg_office *office)
{
    keeping glance = {.office = office, .now = (dg_time)dg_date()};
    DG_EACH_RESERVATION(each, office->book)
    if (step_for(&glance, each))
        return true;
    return dg_book_measure(office->book);
}

static void look(void *context)
{
    dg_office *office = context;
    if (office->closing || !dg_book_first(office->book))
        return;
    look_later(office);
    if (office->core->steward->paused || !is_anything_due(office))
        return;
    dg_arena *arena = dg_errand_begin(office, ROUND);
    office->stirred = !arena;
    if (!arena)
        return;
    keeping *self = DG_NEW(arena, keeping);
    *self = (keeping){.office = office, .arena = arena};
    dg_take_turn(office->turns, keep, run_chores, self);
}

void dg_keeper_open(dg_office *office)
{
    office->keeper = dg_timer_new(office->core->arena, office->core->loop, look, office);
    dg_office_stir(office);
}
