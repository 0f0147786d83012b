#include "enact/aftermath.h"

#include "base/clock.h"
#include "enact/expect.h"
#include "enact/history.h"
#include "enact/liens.h"
#include "enact/made.h"

#include <math.h>

static const double FIRST_PAUSE = 5;
static const double LONGEST_PAUSE = 600;
static const double FEWEST_LOOKS = 60; /* in one window */

static bool is_to_restore(const dg_world *world, dg_triple fact)
{
    return dg_state_exists(world, NULL, fact.subject) && !dg_state_holds(world, NULL, fact);
}

/* A late call does no harm if it brings about what is there already. */
static bool guard_against_doubts(dg_operation *operation, const dg_world *world)
{
    dg_aftermath *aftermath = &operation->aftermath;
    size_t earlier = aftermath->guards.count;
    DG_EACH (doubt, operation->doubts) {
        dg_term proper =
            dg_triples_object(&operation->goal.wanted, doubt->subject, doubt->predicate);
        if (!proper)
            proper = dg_state_value(world, NULL, doubt->subject, doubt->predicate);
        if (doubt->predicate != DG_GONE && doubt->object != proper &&
            dg_state_exists(world, NULL, doubt->subject))
            DG_PUSH(operation->arena, aftermath->guards, {*doubt, proper});
    }
    operation->doubts.count = operation->repeated.count = 0;
    return aftermath->guards.count > earlier;
}

static bool expects_late_arrivals(const dg_operation *operation)
{
    DG_EACH (stray, operation->strays)
        if (dg_stray_may_appear(stray))
            return true;
    return operation->aftermath.losses.count;
}

/* A value that is back is not defended against others. What has gone may still come late. */
static bool keep_unmet(dg_operation *operation, const dg_world *world)
{
    dg_triples *wanted = &operation->goal.wanted;
    size_t kept = 0;
    DG_EACH (fact, *wanted)
        if (is_to_restore(world, *fact))
            wanted->items[kept++] = *fact;
    wanted->count = kept;
    DG_EACH (node, operation->goal.gone)
        if (dg_state_exists(world, NULL, *node))
            return true;
    return kept;
}

static void place_liens(dg_operation *operation)
{
    DG_EACH (fact, operation->goal.wanted)
        dg_place_lien(operation, fact->subject, fact->predicate);
    DG_EACH (guard, operation->aftermath.guards)
        dg_place_lien(operation, guard->feared.subject, guard->feared.predicate);
    DG_EACH (node, operation->goal.gone)
        dg_place_lien(operation, *node, DG_GONE);
    DG_EACH (stray, operation->strays)
        dg_place_lien(operation, dg_foreseen(stray), DG_GONE);
    if (operation->aftermath.losses.count)
        dg_place_lien(operation, operation->subject, DG_GONE);
}

void dg_aftermath_postpone(dg_operation *operation)
{
    dg_aftermath *aftermath = &operation->aftermath;
    double pause = fmin(FIRST_PAUSE * exp2(aftermath->rounds++), LONGEST_PAUSE);
    if (dg_now() < aftermath->watch_until)
        pause = fmin(pause, operation->site->engine->config->reconcile_for / FEWEST_LOOKS);
    aftermath->due = dg_now() + pause;
}

void dg_aftermath_schedule(dg_operation *operation)
{
    dg_aftermath *aftermath = &operation->aftermath;
    if (!operation->touched && !operation->before.count)
        return;
    dg_world world = dg_world_of(operation, operation->sight_arena);
    double window = operation->site->engine->config->reconcile_for;
    if (!operation->goal.best_effort)
        operation->goal = (dg_goal){.best_effort = true};
    if (guard_against_doubts(operation, &world) ||
        (aftermath->watch_until == 0 && expects_late_arrivals(operation)))
        aftermath->watch_until = dg_now() + window;
    aftermath->unsettled =
        keep_unmet(operation, &world) ? dg_buffer_string(&operation->remains) : NULL;
    if (!aftermath->unsettled && dg_now() >= aftermath->watch_until)
        return;
    dg_aftermath_postpone(operation);
    dg_expect_little(operation);
    place_liens(operation);
}

/* Each guard serves once, so that the gateway does not go on fighting whoever else wants that. */
static void spring_guards(dg_operation *operation, const dg_world *world)
{
    dg_aftermath *aftermath = &operation->aftermath;
    size_t kept = 0;
    DG_EACH (guard, aftermath->guards) {
        dg_triple feared = guard->feared;
        if (!dg_state_holds(world, NULL, feared) ||
            dg_triples_object(&operation->goal.wanted, feared.subject, feared.predicate))
            aftermath->guards.items[kept++] = *guard;
        else
            DG_PUSH(operation->arena, operation->goal.wanted,
                    {feared.subject, feared.predicate, guard->proper});
    }
    aftermath->guards.count = kept;
}

static void finish_late_deletion(dg_operation *operation)
{
    dg_term_list *losses = &operation->aftermath.losses;
    if (!losses->count || dg_subject_is_shown(operation) ||
        dg_lien_is_lost(operation, operation->subject, DG_GONE))
        return;
    dg_history_remark(operation, "%s has gone after all", operation->entity_id);
    DG_EACH (node, *losses)
        dg_terms_include(operation->arena, &operation->goal.gone, *node);
    losses->count = 0;
    operation->aftermath.unsettled = "";
}

/* Whoever takes over the entity takes over what was made for it. */
static void yield_to_later_operations(dg_operation *operation)
{
    dg_goal *goal = &operation->goal;
    bool taken_over = dg_lien_is_lost(operation, operation->subject, DG_GONE);
    size_t kept = 0;
    DG_EACH (node, goal->gone)
        if (!dg_lien_is_lost(operation, *node, DG_GONE) &&
            !(taken_over && dg_triples_object(&operation->aftermath.liens, *node, DG_GONE)))
            goal->gone.items[kept++] = *node;
    goal->gone.count = kept;
    kept = 0;
    DG_EACH (fact, goal->wanted)
        if (!dg_lien_is_lost(operation, fact->subject, fact->predicate))
            goal->wanted.items[kept++] = *fact;
    goal->wanted.count = kept;
}

void dg_aftermath_review(dg_operation *operation)
{
    dg_world world = dg_world_of(operation, operation->sight_arena);
    spring_guards(operation, &world);
    finish_late_deletion(operation);
    yield_to_later_operations(operation);
}
