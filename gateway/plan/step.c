#include "plan/step.h"

#include <stdlib.h>

typedef struct {
    const dg_world *world;
    const dg_state *state;
    dg_step *step;
    dg_obstacle *obstacle;
} grounding;

/* Within one part's inputs, which start at `first`, a star is the number after the highest that
 * earlier parts gave under the same prefix. */
static void number_stars(dg_arena *arena, dg_input *inputs, size_t first, size_t count)
{
    for (size_t i = first; i < count; i++) {
        const char *name = inputs[i].name;
        const char *star = strchr(name, '*');
        if (!star)
            continue;
        size_t prefix = (size_t)(star - name);
        long highest = 0;
        for (size_t j = 0; j < first; j++) {
            long number = strncmp(inputs[j].name, name, prefix)
                              ? 0
                              : strtol(inputs[j].name + prefix, NULL, 10);
            highest = number > highest ? number : highest;
        }
        inputs[i].name = dg_numbered(arena, (dg_text){name, prefix}, (size_t)highest + 1, star + 1);
    }
}

static void write_fact(const grounding *self, dg_triple fact)
{
    dg_arena *arena = self->world->arena;
    dg_step *step = self->step;
    DG_PUSH(arena, step->writes, fact);
    DG_PUSH(arena, step->replaced,
            {fact.subject, fact.predicate,
             dg_state_value(self->world, self->state, fact.subject, fact.predicate)});
    if (fact.predicate != DG_GONE)
        return;
    dg_triples ended =
        dg_state_find(self->world, self->state, (dg_triple){fact.subject, DG_NONE, DG_NONE});
    DG_PUSH(arena, ended, {fact.subject, self->world->domain->identity, fact.subject});
    DG_EACH (each, ended)
        DG_PUSH(arena, step->replaced, *each);
}

static void add_effect(const grounding *self, dg_triple fact)
{
    DG_PUSH(self->world->arena, self->step->effects, fact);
    write_fact(self, fact);
}

static void add_absence(const grounding *self, const dg_clauses *clauses,
                        const dg_bindings *bindings)
{
    dg_triples absence = {0};
    DG_EACH (clause, *clauses)
        if (clause->kind == DG_PATTERN)
            DG_PUSH(self->world->arena, absence, dg_instance_of(clause, bindings));
    if (absence.count)
        DG_PUSH(self->world->arena, self->step->absences, absence);
}

static void add_conditions(const grounding *self, const dg_action_part *part, const dg_match *match)
{
    DG_EACH (premise, match->premises)
        DG_PUSH(self->world->arena, self->step->reads, *premise);
    for (size_t i = part->wants; i < part->conditions.count; i++)
        add_absence(self, &part->conditions.items[i].negated, &match->bindings);
}

static void add_part(const grounding *self, const dg_action_part *part, const dg_match *match)
{
    dg_step *step = self->step;
    size_t first = step->inputs.count;
    add_conditions(self, part, match);
    DG_EACH (input, part->inputs)
        DG_PUSH(self->world->arena, step->inputs,
                {input->name, dg_operand_value(input->value, match->bindings.of)});
    number_stars(self->world->arena, step->inputs.items, first, step->inputs.count);
    DG_EACH (effect, part->effects)
        add_effect(self, dg_instance_of(effect, &match->bindings));
}

static dg_matches match_part(const grounding *self, const dg_action_part *part,
                             const dg_bindings *bindings, size_t limit)
{
    return dg_match_clauses(self->world, self->state, &part->conditions, part->wants, bindings,
                            limit, &self->obstacle->mismatch);
}

static bool achieves_nothing(const grounding *self, const dg_action_part *option,
                             const dg_bindings *bindings)
{
    DG_EACH (effect, option->effects)
        if (!dg_state_holds(self->world, self->state, dg_instance_of(effect, bindings)))
            return false;
    return option->effects.count && self->step->action->kind != DG_CREATES;
}

static bool add_all(const grounding *self, const dg_action_part *option,
                    const dg_bindings *bindings)
{
    const dg_clauses wants = {option->conditions.items, option->wants, option->wants};
    const dg_clauses needs = {wants.items + wants.count, option->conditions.count - wants.count, 0};
    dg_matches wanted =
        dg_match_clauses(self->world, self->state, &wants, wants.count, bindings, SIZE_MAX, NULL);
    DG_EACH (each, wanted) {
        dg_matches met = dg_match_clauses(self->world, self->state, &needs, 0, &each->bindings, 1,
                                          &self->obstacle->mismatch);
        if (!met.count)
            return false;
        add_part(self, option, &met.items[0]);
    }
    return true;
}

/* An option that is wanted must be possible, or the action would drop what was asked for. */
static bool add_option(const grounding *self, const dg_action_part *option,
                       const dg_bindings *bindings)
{
    if (option->insists)
        return add_all(self, option, bindings);
    dg_matches matches = match_part(self, option, bindings, option->repeats ? SIZE_MAX : 1);
    if (option->repeats) {
        add_absence(self, &option->conditions, bindings);
        DG_EACH (match, matches)
            add_part(self, option, match);
        return true;
    }
    if (!matches.count)
        return !self->obstacle->mismatch.clause;
    if (!achieves_nothing(self, option, &matches.items[0].bindings))
        add_part(self, option, &matches.items[0]);
    return true;
}

static bool may_lose(const grounding *self, const dg_indices *variables, const dg_match *match)
{
    DG_EACH (variable, *variables) {
        dg_term node = match->bindings.of[*variable];
        if (!dg_goal_loses(self->world->goal, node)) {
            self->obstacle->loss = node;
            self->obstacle->mismatch = (dg_mismatch){.blamed = match->premises};
            return false;
        }
    }
    return true;
}

static bool add_side_effect(const grounding *self, const dg_action_part *side,
                            const dg_bindings *bindings)
{
    dg_matches matches = match_part(self, side, bindings, SIZE_MAX);
    /* The step also rests on there being no further match. */
    add_absence(self, &side->conditions, bindings);
    DG_EACH (match, matches) {
        if (!may_lose(self, &side->destroys, match) || !may_lose(self, &side->loses, match))
            return false;
        add_conditions(self, side, match);
        DG_EACH (effect, side->effects)
            write_fact(self, dg_instance_of(effect, &match->bindings));
        DG_EACH (variable, side->destroys)
            write_fact(self, (dg_triple){match->bindings.of[*variable], DG_GONE, DG_TRUE});
    }
    return true;
}

static dg_term_list values_of(dg_arena *arena, const dg_indices *variables,
                              const dg_bindings *bindings)
{
    dg_term_list values = {0};
    DG_EACH (variable, *variables)
        DG_PUSH(arena, values, bindings->of[*variable]);
    return values;
}

bool dg_step_ground(const dg_world *world, const dg_state *state, dg_move move, dg_step *step,
                    dg_obstacle *obstacle)
{
    const dg_action *action = move.action;
    grounding self = {world, state, step, obstacle};
    *step = (dg_step){.action = action, .node = move.node};
    *obstacle = (dg_obstacle){.move = move};
    dg_matches matches =
        match_part(&self, &action->main, &(dg_bindings){{[DG_SUBJECT_VARIABLE] = move.node}}, 1);
    if (!matches.count)
        return false;

    const dg_bindings *bindings = &matches.items[0].bindings;
    if (action->kind == DG_CREATES)
        add_effect(&self, (dg_triple){move.node, RDF_TYPE, action->classes.items[0]});
    if (action->kind == DG_DESTROYS)
        add_effect(&self, (dg_triple){move.node, DG_GONE, DG_TRUE});
    add_part(&self, &action->main, &matches.items[0]);
    DG_EACH (option, action->options)
        if (!add_option(&self, option, bindings))
            return false;
    DG_EACH (side, action->side_effects)
        if (!add_side_effect(&self, side, bindings))
            return false;
    step->bindings = *bindings;
    step->key = values_of(world->arena, &action->key, bindings);
    step->locks = values_of(world->arena, &action->locks, bindings);
    obstacle->mismatch = (dg_mismatch){0};
    return step->effects.count;
}

void dg_step_keep(const dg_step *step, const dg_domain *domain, dg_arena *arena, dg_goal *goal)
{
    if (step->action->kind == DG_WAITS)
        return;
    DG_EACH (old, step->replaced)
        if (dg_terms_have(&domain->kept, old->predicate) && old->object != DG_NOTHING &&
            !dg_goal_loses(goal, old->subject) &&
            !dg_triples_object(&goal->wanted, old->subject, old->predicate) &&
            !dg_triples_object(&goal->kept, old->subject, old->predicate))
            DG_PUSH(arena, goal->kept, *old);
}
