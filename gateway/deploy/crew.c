#include "deploy/crew.h"

#include "base/clock.h"
#include "broker/office.h"
#include "deploy/progress.h"
#include "deploy/requests.h"
#include "enact/discretion.h"
#include "enact/tenant.h"

enum {
    MOST_AT_ONCE = 50
};

typedef struct crew crew;

typedef struct {
    crew *crew;
    const dg_step *step;
    const char *words;
    size_t awaited; /* steps that it follows, and that are not done */
    dg_indices followers;
} job;

struct crew {
    dg_stage_of_work work;
    dg_arena *arena;
    dg_estate estate;
    job *jobs;
    dg_indices ready;
    size_t begun, under_way, done;
    dg_error failure;
    bool is_cut_short;
    struct event *foreman;
};

static bool may_act(void *context)
{
    const dg_employer *employer = &((job *)context)->crew->work.employer;
    return employer->may_act(employer->context);
}

static void report(const crew *self, const char *event)
{
    const dg_deployment *deployment = self->work.deployment;
    dg_progress_note(self->work.employer.engine->store, deployment->id, deployment->change,
                     json_pack("{sI sI}", "done", (json_int_t)self->done, "steps",
                               (json_int_t)self->work.workflow->steps.count),
                     event);
}

static void on_done(void *context, const dg_error *failure, bool is_cut_short)
{
    job *ended = context;
    crew *self = ended->crew;
    self->under_way--;
    self->is_cut_short = self->is_cut_short || is_cut_short;
    dg_timer_set(self->foreman, 0);
    const dg_site *site =
        dg_engine_site(self->work.employer.engine, self->work.user,
                       dg_text_of(dg_step_provider(self->work.workflow, ended->step)));
    if (failure && !self->failure.cause)
        *self->work.culprit = dg_step_holder(self->work.workflow, ended->step)->piece;
    if (failure && !self->failure.cause)
        dg_fail(&self->failure, failure->cause, "cannot %s: %s", ended->words,
                site ? dg_conceal_others(site, self->work.user, failure->message, self->arena)
                     : failure->message);
    if (is_cut_short || !may_act(ended))
        return;
    self->done += !failure;
    report(self, dg_concat(self->arena, failure ? "failed to " : "", ended->words, ""));
    DG_EACH (follower, ended->followers)
        if (!failure && !--self->jobs[*follower].awaited)
            DG_PUSH(self->arena, self->ready, *follower);
}

static dg_site *site_for(const crew *self, const dg_actor *holder, dg_error *error)
{
    const dg_engine *engine = self->work.employer.engine;
    const dg_user *user = self->work.user;
    dg_site *site = holder->asset
                        ? dg_site_keyed(engine, holder->asset->account)
                        : dg_engine_site(engine, user, dg_text_of(holder->piece->provider));
    if (!site || !dg_user_uses(user, site->account->config))
        dg_fail(error, DG_FORBIDDEN, "%s no longer has this provider", user->name);
    else if (dg_strings_have(&self->work.employer.assets->astray, site->account->key))
        dg_fail(error, DG_UNAVAILABLE,
                "%s may no longer lead to where the application is; put its settings and "
                "credentials back, or delete the application with --abandon",
                site->account->name);
    else if (user->role == DG_ROLE_READ)
        dg_fail(error, DG_FORBIDDEN, "%s may no longer change anything", user->name);
    else
        return site;
    return NULL;
}

static void engage(const crew *self, dg_actor *holder, const dg_site *site)
{
    const dg_piece *piece = holder->piece;
    holder->asset = self->work.workflow->problem->cast[piece->position] = dg_assets_add(
        self->work.employer.assets, (dg_asset){.kind = piece->kind,
                                               .name = piece->name,
                                               .identity = piece->identity,
                                               .provider = piece->provider,
                                               .account = site->account->key,
                                               .cloud = site->account->identity,
                                               .tenant = dg_copy(self->arena, dg_tenant_of(site)),
                                               .change = self->work.deployment->change});
}

/* What a later workflow must know even if this step's outcome is lost. */
static void note_consequences(const crew *self, const dg_actor *actor, const dg_step *step)
{
    dg_asset *target = actor->target ? actor->target->asset : NULL;
    if (target && target->kind == DG_ASSET_VOLUME && !target->first_holder) {
        target->first_holder = actor->source->asset->key;
        dg_asset_save(self->work.employer.assets, target);
    }
    if (target || !actor->source || step->action->kind == DG_DESTROYS)
        return;
    dg_asset *group = actor->source->asset;
    DG_EACH (opening, actor->piece->openings) {
        const dg_piece *source = opening->source;
        const dg_asset *named = source ? self->estate.assets[source->position] : NULL;
        if (named && named->kind == DG_ASSET_GROUP && !dg_strings_have(&group->named, named->key))
            DG_PUSH(self->arena, group->named, named->key);
    }
}

static bool begin(crew *self, job *next, dg_error *error)
{
    const dg_workflow *workflow = self->work.workflow;
    const dg_actor *actor = dg_actor_of(workflow->problem, next->step->node);
    dg_actor *holder = dg_step_holder(workflow, next->step);
    const dg_site *site = site_for(self, holder, error);
    if (!site)
        return false;
    if (!holder->asset)
        engage(self, holder, site);
    dg_arena *arena = dg_arena_new();
    const char *setting = NULL;
    const dg_request *request =
        dg_step_request(arena, &self->estate, workflow, next->step, site, &setting, error);
    if (!request) {
        dg_arena_free(arena);
        return false;
    }
    note_consequences(self, actor, next->step);
    holder->asset->halted |= request->action && dg_same(request->action->rendered.term, "stop");
    holder->asset->doing = next->words;
    holder->asset->next_setting = dg_copy(self->arena, setting);
    holder->asset->deletes = actor == holder && request->intent == DG_DELETE;
    dg_task_begin(&(dg_employer){self->work.employer.engine, self->work.employer.assets, may_act,
                                 on_done, next},
                  holder->asset, self->work.user, arena, request);
    return true;
}

static bool may_begin(crew *self)
{
    const dg_stage_of_work *work = &self->work;
    if (self->begun == self->ready.count || (self->failure.cause && !work->persists))
        return false;
    self->is_cut_short = self->is_cut_short || !work->employer.may_act(work->employer.context) ||
                         !work->is_wanted(work->employer.context);
    return !self->is_cut_short && self->under_way < MOST_AT_ONCE;
}

static void direct(void *context)
{
    crew *self = context;
    const dg_workflow *workflow = self->work.workflow;
    while (may_begin(self)) {
        job *next = &self->jobs[self->ready.items[self->begun++]];
        dg_error error;
        next->words = dg_concat(self->arena, dg_step_in_words(self->arena, workflow, next->step),
                                " at ", dg_step_provider(workflow, next->step));
        self->under_way++;
        if (!begin(self, next, &error))
            on_done(next, &error, false);
    }
    if (self->under_way)
        return;
    event_del(self->foreman);
    self->work.employer.done(self->work.employer.context,
                             self->failure.cause ? &self->failure : NULL, self->is_cut_short);
}

void dg_crew_start(const dg_stage_of_work *work)
{
    dg_arena *arena = work->employer.assets->arena;
    const dg_workflow *workflow = work->workflow;
    const dg_steps *steps = &workflow->steps;
    crew *self = DG_NEW(arena, crew);
    *self = (crew){.work = *work,
                   .arena = arena,
                   .estate = {work->employer.engine, work->deployment, workflow->blueprint,
                              workflow->problem->cast},
                   .jobs = DG_NEW_ARRAY(arena, job, steps->count),
                   .foreman = dg_timer_new(arena, work->employer.engine->loop, direct, self)};
    for (uint32_t i = 0; i < steps->count; i++) {
        job *added = &self->jobs[i];
        *added = (job){.crew = self, .step = &steps->items[i]};
        self->done += work->last && !added->step->comes_last;
        if (added->step->comes_last != work->last)
            continue;
        DG_EACH (earlier, added->step->after)
            if (steps->items[*earlier].comes_last == work->last) {
                added->awaited++;
                DG_PUSH(arena, self->jobs[*earlier].followers, i);
            }
        if (!added->awaited)
            DG_PUSH(arena, self->ready, i);
    }
    report(self, NULL);
    dg_timer_set(self->foreman, 0);
}
