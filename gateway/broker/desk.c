#include "broker/desk.h"

#include "base/clock.h"
#include "base/digest.h"
#include "broker/allotment.h"
#include "broker/postponed.h"
#include "broker/report.h"
#include "broker/terms.h"
#include "store/records.h"

enum {
    ID_SIZE = 20,
    KEYS_LAST = 24 * 3600,
};

typedef struct {
    dg_caller caller;
    dg_office *office;
    const dg_request *request;
    const char *id, *key, *plan;
    bool dry_run;
    dg_slot_terms terms;
    json_t *offers;
    dg_time seconds;
    dg_scheduler scheduler;
    dg_error refusal;
} visit;

static visit *visit_of(const dg_caller *caller, const char *id)
{
    visit *self = DG_NEW(caller->arena, visit);
    self->caller = *caller;
    self->office = dg_office_of(caller->engine->core);
    self->id = id;
    self->scheduler.arena = caller->arena;
    return self;
}

static void answer(void *context, const dg_error *error)
{
    const visit *self = context;
    if (!error && self->refusal.cause)
        error = &self->refusal;
    self->caller.done(self->caller.context, self->plan ? self->plan : self->id, error);
}

static const dg_quota *quota_of(const visit *self)
{
    const dg_quota *quota =
        dg_quota_in(&self->caller.engine->config->quotas.users, self->caller.user->name);
    return quota ? quota : &DG_DEFAULT_QUOTA;
}

static bool check_rights(visit *self)
{
    const dg_slot_terms *terms = &self->terms;
    if (terms->priority > quota_of(self)->priority)
        return dg_fail(&self->refusal, DG_FORBIDDEN, "%s may ask for a priority of at most %lld",
                       self->caller.user->name, quota_of(self)->priority);
    return !terms->webhook ||
           dg_pairs_get(&self->caller.engine->config->reservations.webhooks, terms->webhook) ||
           dg_fail(&self->refusal, DG_INVALID, "the gateway lists no webhook named \"%s\"",
                   terms->webhook);
}

/* Sets the id. False if the key has made its reservation already. */
static bool is_new(visit *self)
{
    dg_arena *arena = self->caller.arena;
    dg_store *store = self->office->core->store;
    const char *seed =
        self->key ? dg_concat(arena, self->key, "\n", dg_request_fingerprint(arena, self->request))
                  : dg_random_hex(arena, ID_SIZE);
    for (;;) {
        seed = dg_sha256(arena, dg_text_of(seed));
        self->id = dg_copy_text(arena, (dg_text){seed, ID_SIZE});
        const json_t *earlier = dg_records_get(store, DG_OPEN_SHELF, self->id);
        earlier = earlier ? earlier : dg_records_get(store, DG_ENDED_SHELF, self->id);
        if (!earlier || dg_json_integer(earlier, "created", 0) + KEYS_LAST > self->scheduler.now)
            return !earlier;
    }
}

/* The group to join is the one of that name which still lacks members. */
static bool find_company(visit *self, const char **group)
{
    const dg_slot_terms *terms = &self->terms;
    const dg_reservation *member = NULL;
    const dg_book *book = self->office->book;
    const char *user = self->caller.user->name;
    dg_reservations gathering =
        dg_book_circle(self->caller.arena, book, DG_GATHERING, terms->group ? user : NULL);
    DG_EACH (each, gathering)
        member = dg_same(dg_reservation_text(*each, "group"), terms->group) ? *each : member;
    if ((long long)dg_book_count(book, DG_OF_ONE_USER, user) >= quota_of(self)->reservations)
        return dg_fail(&self->refusal, DG_QUOTA, "%s may have %lld open reservations",
                       self->caller.user->name, quota_of(self)->reservations);
    *group = terms->group ? self->id : NULL;
    long long size = member ? dg_json_integer(member->document, "group_size", 0) : 0;
    if (!member || (long long)dg_book_count(book, DG_OF_ONE_GROUP, member->group) >= size)
        return true;
    *group = dg_copy(self->caller.arena, member->group);
    return size == terms->group_size ||
           dg_fail(&self->refusal, DG_CONFLICT, "the group \"%s\" has the size %lld", terms->group,
                   size);
}

static json_t *document_of(const visit *self, const char *group)
{
    dg_arena *arena = self->caller.arena;
    const dg_slot_terms *terms = &self->terms;
    const dg_user *user = self->caller.user;
    json_t *document = json_pack(
        "{ss ss ss ss so sI ss? so sO}", "home",
        dg_json_string(json_array_get(self->offers, 0), "account"), "state",
        dg_stage_name(DG_WAITING), "user", user->name, "owner", dg_user_as_owner(arena, user),
        "rights", dg_user_to_json(user), "created", self->scheduler.now, "title",
        dg_request_text(self->request, "occi.core.title"), "create",
        self->dry_run ? json_null() : dg_create_to_json(self->request), "offers", self->offers);
    json_object_update_new(
        document, json_pack("{sI so so so sI sb sb ss? ss? ss? ss? so}", "earliest",
                            terms->earliest, "duration", dg_time_to_json(terms->duration),
                            "deadline", dg_time_to_json(terms->deadline), "give_up",
                            dg_time_to_json(terms->give_up), "priority", terms->priority,
                            "preemptible", terms->preemptible, "reuse", terms->reuse, "setup",
                            terms->reuse ? dg_setup_digest(arena, self->request) : NULL, "webhook",
                            terms->webhook, "group", terms->group, "group_id", group, "group_size",
                            group ? json_integer(terms->group_size) : json_null()));
    return document;
}

static const char *plan_for(const visit *self, const dg_reservation *added)
{
    dg_arena *arena = self->caller.arena;
    dg_slot slot = added->booking.slot;
    if (!slot.berth)
        return "The reservation would wait without a slot.\n";
    size_t moved = 0, displaced = 0, preempted = 0;
    dg_table seen = {0};
    DG_EACH (shift, self->scheduler.shifts) {
        dg_reservation *each = dg_reservation_of(shift->booking);
        dg_slot now = each->booking.slot, before = each->slot;
        if (!before.berth || dg_table_get(&seen, each->id))
            continue;
        dg_table_put(&seen, each->id, each);
        displaced += !now.berth;
        moved += now.berth && (now.berth != before.berth || now.start != before.start);
        preempted += each->booking.started && now.end < before.end;
    }
    dg_table_clear(&seen, NULL);
    return dg_format(arena,
                     "The reservation would start at %s on %s.\n"
                     "Others moved: %zu. Displaced: %zu. Preempted: %zu.\n",
                     dg_date_spell(arena, slot.start), dg_yard_of(slot.berth)->account, moved,
                     displaced, preempted);
}

static void enter(void *context)
{
    visit *self = context;
    dg_office *office = self->office;
    const char *group = NULL;
    self->scheduler.now = (dg_time)dg_date();
    if (!dg_read_slot_terms(self->request, self->scheduler.now, &self->terms, &self->refusal) ||
        !is_new(self) || !find_company(self, &group))
        return;
    dg_allot_freed_room(office, self->scheduler.now);
    dg_reservation *added = dg_book_add(office->book, self->id, document_of(self, group));
    dg_book_measure(office->book);
    if (!dg_allot(office, &self->scheduler, added) && !group && self->terms.deadline != DG_NEVER)
        dg_fail(&self->refusal, DG_UNAVAILABLE, "no provider has room for it by its deadline");
    else if (self->dry_run)
        self->plan = plan_for(self, added);
    if (self->refusal.cause || self->dry_run) {
        dg_schedule_undo(&self->scheduler, 0);
        dg_records_drop(office->core->store, DG_OPEN_SHELF, self->id);
    } else {
        dg_allotment_write(office, &self->scheduler);
    }
}

static void refuse_for_want_of_offers(visit *self, const dg_ranking *ranking)
{
    dg_buffer reasons = {.arena = self->caller.arena};
    dg_cause cause = DG_UNAVAILABLE;
    DG_EACH (standing, ranking->rejected) {
        cause = reasons.size ? cause : standing->cause;
        dg_appendf(&reasons, "; %s", dg_rejection_in_words(self->caller.arena, standing));
    }
    dg_fail(&self->refusal, cause, "no offer can be reserved%s", dg_buffer_string(&reasons));
}

static void on_ranked(void *context, const dg_ranking *ranking, const dg_error *error)
{
    visit *self = context;
    if (!error && !ranking->ranked.count)
        refuse_for_want_of_offers(self, ranking);
    if (error || self->refusal.cause) {
        answer(self, error);
        return;
    }
    self->offers = dg_json_keep(self->caller.arena, json_array());
    DG_EACH (standing, ranking->ranked) {
        dg_charge charge = {standing->offer.site, dg_meter_for(&standing->offer), DG_NEVER};
        charge.meter.share = dg_share_of(&charge, self->terms.cpu);
        json_t *offer = dg_meter_to_json(&charge.meter);
        if (ranking->may_spill && standing->offer.billed)
            json_object_set_new(offer, "spill", json_true());
        json_array_append_new(self->offers, offer);
    }
    dg_take_turn(self->office->turns, enter, answer, self);
}

void dg_reserve(const dg_caller *caller, const dg_request *request, const char *key, bool dry_run)
{
    visit *self = visit_of(caller, NULL);
    self->request = request;
    self->key = key;
    self->dry_run = dry_run;
    if (dg_read_slot_terms(request, (dg_time)dg_date(), &self->terms, &self->refusal) &&
        check_rights(self))
        dg_rank_offers(&(dg_inquiry){.arena = caller->arena,
                                     .engine = caller->engine,
                                     .user = caller->user,
                                     .request = request,
                                     .depth = 1,
                                     .terse = true,
                                     .done = on_ranked,
                                     .context = self});
    else
        answer(self, NULL);
}

/* NULL after refusing. */
static dg_reservation *find_open(visit *self)
{
    dg_reservation *found = dg_book_find(self->office->book, self->id);
    if (found && !dg_reservation_text(found, "outcome"))
        return found;
    dg_fail(&self->refusal, DG_CONFLICT, "reservation %s has ended", self->id);
    return NULL;
}

static bool may_extend(visit *self, const dg_reservation *found)
{
    dg_slot slot = found->slot;
    const char *obstacle = !slot.berth               ? "it has no slot yet"
                           : slot.end == DG_NEVER    ? "it has no end"
                           : found->stage >= DG_IDLE ? "its slot is over"
                           : json_object_get(found->document, "taken")
                               ? dg_reservation_text(found, "reason")
                               : NULL;
    if (obstacle)
        return dg_fail(&self->refusal, DG_CONFLICT, "reservation %s cannot be extended: %s",
                       self->id, obstacle);
    dg_charge charge = {dg_site_keyed(self->caller.engine, dg_yard_of(slot.berth)->account),
                        dg_meter_at(found, slot.berth), slot.end + self->seconds};
    return !charge.site || found->stage == DG_WAITING || dg_owner_allows(&charge, &self->refusal);
}

static void extend(void *context)
{
    visit *self = context;
    dg_reservation *found = find_open(self);
    if (!found || !may_extend(self, found))
        return;
    self->scheduler.now = (dg_time)dg_date();
    dg_book_measure(self->office->book);
    if (!dg_schedule_longer(&self->scheduler, &found->booking, found->slot.end + self->seconds,
                            DG_BY_MOVING)) {
        dg_fail(&self->refusal, DG_CONFLICT, "the room of reservation %s is booked after its end",
                self->id);
        return;
    }
    dg_allotment_write(self->office, &self->scheduler);
    dg_time deadline = dg_json_integer(found->document, "deadline", DG_NEVER);
    dg_book_amend(self->office->book, found,
                  json_pack("{sI so}", "duration", found->booking.duration + self->seconds,
                            "deadline", dg_time_to_json(dg_later_by(deadline, self->seconds))));
}

void dg_reservation_extend(const dg_caller *caller, const char *id, long long seconds)
{
    visit *self = visit_of(caller, id);
    self->seconds = seconds;
    dg_take_turn(self->office->turns, extend, answer, self);
}

/* Its next release then believes that the machine has gone. */
static bool leave_machine_behind(const visit *self)
{
    const dg_user *user = self->caller.user;
    const dg_reservation *found = dg_book_find(self->office->book, self->id);
    if (!found || found->stage != DG_RELEASING || !dg_reservation_text(found, "held_up"))
        return false;
    const dg_site *site = dg_site_of_berth(self->office, found->slot.berth);
    if (user->role != DG_ROLE_ADMIN && !(site && dg_same(site->account->config->user, user->name)))
        return false;
    dg_book_amend(
        self->office->book, found,
        json_pack("{sn sn sn sI}", "cloud", "tenant", "held_up", "due", (dg_time)dg_date()));
    return true;
}

static void cancel(void *context)
{
    visit *self = context;
    if (leave_machine_behind(self))
        return;
    dg_reservation *found = find_open(self);
    if (found)
        dg_reservation_end(self->office, found, "cancelled",
                           dg_concat(self->caller.arena, "by ", self->caller.user->name, ""));
}

void dg_reservation_cancel(const dg_caller *caller, const char *id)
{
    visit *self = visit_of(caller, id);
    dg_take_turn(self->office->turns, cancel, answer, self);
}
