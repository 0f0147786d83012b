#include "broker/reservation.h"

#include "base/clock.h"

static const char *const STAGES[] = {[DG_WAITING] = "waiting",
                                     [DG_STARTING] = "starting",
                                     [DG_ACTIVE] = "active",
                                     [DG_IDLE] = "idle",
                                     [DG_RELEASING] = "releasing"};

const char *dg_stage_name(dg_stage stage)
{
    return STAGES[stage];
}

dg_stage dg_stage_named(const char *name)
{
    for (dg_stage stage = 0; stage < DG_COUNT(STAGES); stage++)
        if (dg_same(STAGES[stage], name))
            return stage;
    return DG_WAITING;
}

json_t *dg_time_to_json(dg_time time)
{
    return time == DG_NEVER ? json_null() : json_integer(time);
}

dg_meter dg_meter_at(const dg_reservation *reservation, const dg_berth *berth)
{
    const json_t *offers = json_object_get(reservation->document, "offers");
    dg_meter meter =
        dg_meter_from_json(json_array_get(offers, (size_t)(berth - reservation->berths)));
    meter.owner = dg_reservation_text(reservation, "owner");
    meter.machine = reservation->machine;
    meter.reservation = reservation->id;
    return meter;
}

static void copy_date(json_t *to, const json_t *from, const char *name, dg_arena *scratch)
{
    dg_time date = dg_json_integer(from, name, DG_NEVER);
    json_object_set_new(to, name,
                        date == DG_NEVER ? json_null() : json_string(dg_date_spell(scratch, date)));
}

json_t *dg_reservation_describe(const char *id, const json_t *document)
{
    static const char *const PLAIN[] = {"state",    "reason",      "user",  "title", "duration",
                                        "priority", "preemptible", "group", "reuse", "webhook"};
    static const char *const DATES[] = {"start", "end", "earliest", "deadline", "created", "ended"};
    dg_arena *scratch = dg_arena_new();
    const char *account = dg_json_string(document, "account");
    const char *machine = dg_json_string(document, "machine");
    json_t *shown =
        json_pack("{ss ss? ss?}", "id", id, "provider",
                  account ? dg_copy_text(scratch, (dg_text){account, strcspn(account, ":")}) : NULL,
                  "machine", machine ? dg_concat(scratch, "/compute/", machine, "") : NULL);
    for (size_t i = 0; i < DG_COUNT(PLAIN); i++) {
        json_t *value = json_object_get(document, PLAIN[i]);
        json_object_set(shown, PLAIN[i], value ? value : json_null());
    }
    json_t *obstacle = json_object_get(document, "held_up");
    bool is_releasing = dg_stage_named(dg_json_string(document, "state")) == DG_RELEASING;
    json_object_set(shown, "held_up", obstacle && is_releasing ? obstacle : json_null());
    for (size_t i = 0; i < DG_COUNT(DATES); i++)
        copy_date(shown, document, DATES[i], scratch);
    dg_arena_free(scratch);
    return shown;
}
