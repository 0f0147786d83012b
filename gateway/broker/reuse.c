#include "broker/reuse.h"

#include "broker/allotment.h"
#include "broker/allowance.h"

#include <math.h>

/* The running machine of a reservation, with its account; or a charge without one. */
static dg_charge charge_for(const dg_office *office, const dg_reservation *holder, dg_time until)
{
    const char *account = dg_yard_of(holder->slot.berth)->account;
    const dg_site *site = dg_site_keyed(office->core->current, account);
    const dg_tab *tab = dg_tab_of(office->meters, account, holder->machine);
    const dg_note *note =
        site ? dg_overlay_find(site->overlay, office->compute, holder->machine) : NULL;
    bool is_ready = note && !note->deleting &&
                    dg_same(note->row.owner, dg_reservation_text(holder, "owner")) && tab &&
                    tab->meter && tab->meter->running && LIST_EMPTY(&tab->holds);
    return is_ready ? (dg_charge){site, *tab->meter, until} : (dg_charge){0};
}

static bool is_allowed(const dg_charge *charge)
{
    dg_error ignored;
    return charge->site && dg_owner_allows(charge, &ignored);
}

bool dg_put_in_pool(dg_office *office, const dg_reservation *reservation, dg_time now)
{
    if (reservation->stage != DG_ACTIVE || !dg_reservation_text(reservation, "setup"))
        return false;
    dg_time until =
        reservation->slot.end + llround(office->core->current->config->reservations.idle_for);
    dg_charge charge = charge_for(office, reservation, until);
    if (until <= now || !is_allowed(&charge))
        return false;
    dg_book_amend(office->book, reservation,
                  json_pack("{ss sI}", "state", dg_stage_name(DG_IDLE), "due", until));
    return true;
}

/* The idle machine must be at least what the other would have got at that account. */
static bool suits(const dg_reservation *idle, const dg_reservation *wanting, dg_slot slot)
{
    if (!dg_same(idle->user, wanting->user) ||
        !dg_same(dg_reservation_text(idle, "owner"), dg_reservation_text(wanting, "owner")) ||
        !dg_same(dg_reservation_text(idle, "setup"), dg_reservation_text(wanting, "setup")))
        return false;
    for (size_t i = 0; i < wanting->booking.berth_count; i++)
        if (wanting->berths[i].pool == slot.berth->pool)
            return dg_load_is_within(wanting->berths[i].load, slot.berth->load) &&
                   dg_slot_is_free(slot);
    return false;
}

/* A known price comes before an unknown one. Prices in two currencies are not compared. */
static bool is_cheaper(const dg_meter *one, const dg_meter *other)
{
    if (!dg_same(one->price.currency, other->price.currency))
        return !other->price.currency;
    if (one->price.hourly != other->price.hourly)
        return one->price.hourly < other->price.hourly;
    return memcmp(&one->size, &other->size, sizeof one->size) &&
           dg_load_is_within(one->size, other->size);
}

static void relabel(dg_office *office, const dg_charge *charge, const char *id)
{
    dg_arena *scratch = dg_arena_new();
    dg_meter meter = charge->meter;
    dg_note note = dg_overlay_draft(charge->site->overlay, office->compute, meter.machine);
    dg_pairs attributes = {0};
    DG_EACH (pair, note.row.attributes)
        DG_PUSH(scratch, attributes,
                {pair->name, dg_same(pair->name, DG_RESERVATION_ID) ? id : pair->value});
    note.row.attributes = attributes;
    dg_overlay_put(charge->site->overlay, office->compute, &note);
    meter.reservation = id;
    dg_meter_set(office->meters, &meter);
    dg_arena_free(scratch);
}

static void hand_over(dg_office *office, const dg_reservation *idle, const dg_reservation *heir,
                      const dg_charge *charge, dg_time now)
{
    dg_arena *scratch = dg_arena_new();
    dg_meter offer = dg_meter_at(idle, idle->slot.berth);
    offer.owner = offer.machine = offer.reservation = NULL;
    dg_book_amend(office->book, heir,
                  json_pack("{ss ss ss s[o] sI sI sn ss? ss?}", "state", dg_stage_name(DG_ACTIVE),
                            "machine", idle->machine, "account", offer.account, "offers",
                            dg_meter_to_json(&offer), "start", now, "end", charge->until, "create",
                            "cloud", dg_reservation_text(idle, "cloud"), "tenant",
                            dg_reservation_text(idle, "tenant")));
    relabel(office, charge, heir->id);
    dg_book_close(office->book, idle, "ended",
                  dg_concat(scratch, "its machine was reused by ", heir->id, ""));
    dg_arena_free(scratch);
}

bool dg_reuse(dg_office *office, dg_reservation *reservation, dg_time now)
{
    if (!dg_reservation_text(reservation, "setup"))
        return false;
    dg_time end = reservation->slot.end;
    const dg_reservation *cheapest = NULL;
    dg_charge least = {0};
    dg_booking_put(&reservation->booking, (dg_slot){0});
    dg_arena *scratch = dg_arena_new();
    dg_reservations idle = dg_book_circle(scratch, office->book, DG_IDLE_ONES, "");
    DG_EACH (next, idle) {
        const dg_reservation *each = *next;
        if (!suits(each, reservation, (dg_slot){each->slot.berth, now, end}))
            continue;
        dg_charge charge = charge_for(office, each, end);
        if (is_allowed(&charge) && (!cheapest || is_cheaper(&charge.meter, &least.meter))) {
            cheapest = each;
            least = charge;
        }
    }
    dg_arena_free(scratch);
    dg_booking_put(&reservation->booking, reservation->slot);
    if (cheapest)
        hand_over(office, cheapest, reservation, &least, now);
    return cheapest;
}

static bool will_have_room(const dg_berth *berth)
{
    dg_load staying = dg_yard_of(berth)->occupied;
    dg_load_add(&staying, dg_yard_of(berth)->leaving, -1);
    return dg_load_fits(berth->load, staying, berth->pool->room);
}

void dg_evict_idle(dg_office *office, const dg_berth *berth)
{
    dg_arena *scratch = dg_arena_new();
    dg_reservations idle = dg_book_circle(scratch, office->book, DG_IDLE_ONES, "");
    DG_EACH (each, idle)
        if ((*each)->slot.berth->pool == berth->pool && !will_have_room(berth))
            dg_reservation_end(office, *each, "ended", "its idle machine made room for another");
    dg_arena_free(scratch);
}
