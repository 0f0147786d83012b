#include "author/reach.h"

#include "author/suppose.h"
#include "plan/planner.h"
#include "provider/support.h"

typedef struct {
    const dg_review *review;
    dg_memo *memo;
    dg_buffer *out;
    dg_buffer notes; /* the lines under the kind's */
    bool with_plans;
} surveyor;

/* One thing to be done to a node. */
typedef struct {
    dg_term node;
    dg_goal goal;
    const dg_term_list *from; /* the hub's states in which to try it; NULL for any */
} task;

static bool could_finish(const task *job, const dg_action *action, const dg_terms *terms)
{
    if (!dg_terms_have(&action->classes, dg_class_of(&job->goal, terms, job->node)))
        return false;
    if (job->goal.gone.count)
        return action->kind == DG_DESTROYS;
    if (dg_kind_of(terms, job->node) != DG_RESOURCE)
        return action->kind == DG_CREATES;
    DG_EACH (fact, job->goal.wanted)
        if (action->kind == DG_CHANGES && dg_terms_have(&action->writes, fact->predicate))
            return true;
    return false;
}

/* The facts that could put the node in one of the task's states, and last, none at all. */
static dg_triples starts_of(const dg_review *review, const task *job)
{
    dg_triples starts = {0};
    const dg_value *node = dg_value_of(review->terms, job->node);
    dg_term class = node->kind == DG_RESOURCE ? node->qualifier : DG_NONE;
    DG_EACH (property, review->mapping->domain->kept) {
        dg_term_list values = dg_known_values(review, class, *property);
        DG_EACH (value, values) {
            dg_triple fact = {job->node, *property, *value};
            dg_term state = dg_graph_object(dg_meaning_of(review, fact), job->node, OCCI_STATE);
            if (!job->from || dg_terms_have(job->from, state))
                DG_PUSH(review->arena, starts, fact);
        }
    }
    DG_PUSH(review->arena, starts, {0});
    return starts;
}

/* The shortest plan that has steps, or else the first failure. */
static dg_plan plan_for(const surveyor *self, const task *job)
{
    const dg_review *review = self->review;
    dg_plan best = {DG_IMPOSSIBLE, .reason = NULL};
    dg_triples starts = starts_of(review, job);
    DG_EACH (start, starts) {
        if (!start->subject && best.steps.count)
            break;
        DG_EACH (action, review->mapping->domain->actions) {
            if (!could_finish(job, action, review->terms))
                continue;
            dg_world world = dg_suppose(review, &job->goal, (dg_move){action, job->node}, *start);
            dg_plan plan = dg_plan_for(&world, self->memo);
            size_t size = plan.steps.count;
            if (best.steps.count ? size && size < best.steps.count : size || !best.reason)
                best = plan;
        }
    }
    return best;
}

static void tell(surveyor *self, const char *verb, const dg_plan *plan)
{
    if (plan->steps.count)
        dg_appendf(self->out, ", %s", verb);
    else if (plan->reason)
        dg_appendf(&self->notes, "    no plan to %s: %s\n", verb, plan->reason);
    if (!plan->steps.count || !self->with_plans)
        return;
    dg_appendf(&self->notes, "    %s", verb);
    DG_EACH (step, plan->steps)
        dg_appendf(&self->notes, "%s %s", step == plan->steps.items ? ":" : ",",
                   step->action->name);
    dg_append(&self->notes, "\n");
}

static dg_term class_of(const surveyor *self, const dg_category *kind)
{
    return self->review->mapping->support[kind->index].class;
}

static dg_plan plan_create(const surveyor *self, const dg_category *kind)
{
    dg_arena *arena = self->review->arena;
    task job = {.node = dg_blank(self->review->terms)};
    DG_PUSH(arena, job.goal.wanted, {job.node, RDF_TYPE, class_of(self, kind)});
    return plan_for(self, &job);
}

static dg_plan plan_action(const surveyor *self, dg_term node, const dg_category *kind,
                           const dg_category *action)
{
    const dg_review *review = self->review;
    if (action->creates)
        return plan_create(self, action->creates);
    task job = {node, .from = &action->from};
    dg_error error;
    dg_probe_action(review->mapping, review->arena, review->terms, kind, action, &job.goal.wanted,
                    &error);
    return plan_for(self, &job);
}

static void survey_kind(surveyor *self, const dg_category *kind)
{
    const dg_review *review = self->review;
    dg_term node = dg_probe_node(review->terms, class_of(self, kind));
    dg_plan plan = plan_create(self, kind);
    tell(self, "create", &plan);
    task removal = {node, .goal.gone = {&node, 1, 1}};
    plan = plan_for(self, &removal);
    tell(self, "delete", &plan);
    DG_EACH (action, kind->actions) {
        if (!review->mapping->support[(*action)->index].offered)
            continue;
        plan = plan_action(self, node, kind, *action);
        if (!plan.reason)
            plan.reason = "no action brings about what the rules make of it";
        tell(self, (*action)->rendered.term, &plan);
    }
}

void dg_write_reach(dg_buffer *out, const dg_review *review, bool with_plans)
{
    surveyor self = {review, dg_memo_new(review->arena), out, .with_plans = with_plans};
    DG_EACH (kind, review->mapping->hub->categories) {
        if (!(*kind)->initial_state)
            continue;
        self.notes = (dg_buffer){.arena = review->arena};
        dg_appendf(out, "  %s: %s", (*kind)->rendered.term,
                   class_of(&self, *kind) ? "list" : "not mapped");
        if (class_of(&self, *kind))
            survey_kind(&self, *kind);
        dg_appendf(out, "\n%s", dg_buffer_string(&self.notes));
    }
}
