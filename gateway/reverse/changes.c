#include "reverse/changes.h"

#include "broker/broker.h"
#include "enact/whereabouts.h"
#include "reverse/facts.h"
#include "reverse/kept.h"
#include "reverse/tokens.h"
#include "reverse/wish.h"

typedef struct batch batch;

typedef enum {
    WAITING,
    RUNNING,
    DONE,
    FAILED
} progress;

typedef struct {
    batch *whole;
    dg_term node;
    dg_term_list awaits;
    progress progress;
    const dg_category *kind;
    dg_intent intent;
    const char *id; /* the entity's, once it has one */
} change;

struct batch {
    dg_served_call *call;
    dg_call_stage *next;
    const char *token, *stem;
    DG_VECTOR(change) changes;
    size_t running;
    const dg_error *error;
    bool has_undone;
    bool has_failed; /* otherwise than by making fewer than it might */
};

static void on_retry_noted(void *context, const dg_error *error)
{
    (void)error;
    const batch *self = context;
    dg_call_fail_with(self->call, self->error);
}

static void on_undone(void *context, const dg_answer *answer)
{
    (void)answer;
    batch *self = context;
    if (--self->running)
        return;
    if (self->token && self->has_undone)
        dg_token_retry(self->call, self->token);
    dg_store_commit(self->call->engine->store, on_retry_noted, self);
}

static void undo(batch *self)
{
    dg_served_call *call = self->call;
    self->running = 1;
    DG_EACH (each, self->changes) {
        if (each->intent != DG_CREATE || !each->id)
            continue;
        dg_arena *arena = dg_arena_new();
        dg_request *request = DG_NEW(arena, dg_request);
        *request = (dg_request){DG_DELETE, dg_copy(arena, each->id), .entity.kind = each->kind};
        self->running++;
        self->has_undone = true;
        dg_broker_order(call->engine, arena,
                        &(dg_order){.site = dg_site_of(call->engine, call->user, each->id),
                                    .user = call->user,
                                    .request = request,
                                    .answer = on_undone,
                                    .context = self});
    }
    on_undone(self, NULL);
}

static void conclude(batch *self)
{
    dg_served_call *call = self->call;
    dg_term_list made = {0};
    DG_EACH (node, call->made)
        if (dg_call_born(call, *node))
            DG_PUSH(call->arena, made, dg_call_born(call, *node));
    if (self->error && (self->has_failed || made.count < call->least)) {
        undo(self);
        return;
    }
    call->made = made;
    dg_kept_write(call);
    DG_EACH (each, self->changes)
        if (each->intent == DG_DELETE && !call->is_dry)
            dg_kept_drop(call, dg_site_of(call->engine, call->user, each->id), each->node);
    self->next(call);
}

static void note_birth(change *self, const char *id)
{
    dg_served_call *call = self->whole->call;
    const dg_served_class *class = dg_serving_class_for(call->serving, self->kind->node);
    self->id = dg_copy(call->arena, id);
    dg_term node = class ? dg_facts_name(call, class, id) : DG_NONE;
    DG_EACH (birth, call->births)
        if (birth->stand_in == self->node) {
            birth->node = node;
            return;
        }
    DG_PUSH(call->arena, call->births, {self->node, node});
}

static void advance(batch *self);

static void on_answer(void *context, const dg_answer *answer)
{
    change *self = context;
    batch *whole = self->whole;
    self->progress = answer->error ? FAILED : DONE;
    if (answer->error) {
        whole->error = dg_duplicate(whole->call->arena, answer->error, sizeof *answer->error);
        whole->has_failed |= !dg_terms_have(&whole->call->made, self->node);
    } else if (self->intent == DG_CREATE && !whole->call->is_dry) {
        note_birth(self, answer->entity.id);
    }
    advance(whole);
}

static void start(change *self)
{
    batch *whole = self->whole;
    dg_served_call *call = whole->call;
    dg_arena *arena = dg_arena_new();
    dg_error error;
    dg_request *request = dg_wish_request(call, self->node, arena, &error);
    self->progress = RUNNING;
    whole->running++;
    if (!request) {
        dg_arena_free(arena);
        on_answer(self, &(dg_answer){.error = &error});
        return;
    }
    self->intent = request->intent;
    self->id = dg_copy(call->arena, request->id);
    if (!request->id && (call->is_pinned || !(request->provider || call->served->brokered)))
        request->provider = call->sites.items[0]->account->name;
    const char *key =
        whole->stem ? dg_format(arena, "%s %td", whole->stem, self - whole->changes.items) : NULL;
    dg_broker_order(
        call->engine, arena,
        &(dg_order){.site = request->id ? dg_site_of(call->engine, call->user, request->id) : NULL,
                    .user = call->user,
                    .request = request,
                    .dry_run = call->is_dry,
                    .answer = on_answer,
                    .context = self,
                    .key = key});
}

/* A dry run cannot try what rests on another change. */
static bool may_start(const batch *self, const change *one)
{
    DG_EACH (other, self->changes)
        if (one->awaits.count && dg_terms_have(&one->awaits, other->node) &&
            (other->progress != DONE || self->call->is_dry))
            return false;
    return one->progress == WAITING && !self->has_failed;
}

/* The caller has one of `running`, and gives it up. */
static void advance(batch *self)
{
    DG_EACH (each, self->changes)
        if (each->progress == WAITING && may_start(self, each))
            start(each);
    if (!--self->running)
        conclude(self);
}

void dg_changes_order(dg_served_call *call, const char *token, dg_call_stage *next)
{
    dg_error error;
    if (!dg_infer(call->serving->up, call->goal, call->arena, NULL, &error)) {
        dg_call_fail_with(call, &error);
        return;
    }
    batch *self = DG_NEW(call->arena, batch);
    *self = (batch){.call = call, .next = next, .token = token, .running = 1};
    self->stem = token ? dg_token_stem(call, token) : NULL;
    dg_triples wanted = dg_graph_own(call->goal, call->arena);
    dg_term_list nodes = {0};
    DG_EACH (fact, wanted)
        if (dg_terms_include(call->arena, &nodes, fact->subject) &&
            dg_wish_is_for(call, fact->subject))
            DG_PUSH(call->arena, self->changes,
                    {.whole = self,
                     .node = fact->subject,
                     .awaits = dg_wish_awaits(call, fact->subject),
                     .kind = dg_wish_kind(call, fact->subject),
                     .intent = DG_UPDATE});
    if (call->is_dry) {
        call->keepings.count = 0;
        call->least = SIZE_MAX;
    }
    advance(self);
}
