/* Runs the rules over a description and the values of its metrics, and copies what they deduce into
 * a dg_app. The description gains nothing but indexes, so this can be done any number of times. */
#include "apps/formula.h"
#include "apps/grouping.h"

#include <math.h>

static const double MAX_AMOUNT = 1e12;

typedef struct {
    dg_arena *arena, *scratch;
    const dg_description *description;
    dg_graph *graph;
    dg_app *app;
    dg_error *error;
} inference;

const char *dg_app_class_name(dg_app_class class)
{
    return (const char *[]){"singleton", "replicable", "scalable"}[class];
}

static double number_at(const inference *state, dg_term node, dg_term property, double fallback)
{
    dg_term value = node ? dg_graph_object(state->graph, node, property) : DG_NONE;
    dg_number_of(dg_graph_terms(state->graph), value, &fallback);
    return fallback;
}

static double quantity(const inference *state, dg_term owner, dg_term property, double fallback)
{
    return number_at(state, dg_graph_object(state->description->graph, owner, property), APP_RESULT,
                     fallback);
}

static bool is(const inference *state, dg_term node, dg_term class)
{
    return dg_graph_has(state->graph, node, RDF_TYPE, class);
}

static bool take_metrics(const inference *state, const double *values)
{
    for (size_t i = 0; i < state->app->metrics.count; i++) {
        dg_app_metric *metric = &state->app->metrics.items[i];
        if (!isfinite(values[i]))
            return dg_fail_at(state->error, metric->place, "%s is not a finite number",
                              metric->name);
        metric->value = values[i];
        dg_graph_add(state->graph, state->description->metrics.items[i]->term, APP_RESULT,
                     dg_real(dg_graph_terms(state->graph), values[i]));
    }
    return true;
}

/* Writes what a rule says of a node as "FILE:LINE: NODE TEXT". Returns false. */
static bool tell(const inference *state, dg_triple remark, dg_error *told)
{
    return dg_fail_at(told, dg_app_place(state->description, remark.subject, DG_NONE), "%s %s",
                      dg_app_spell(state->scratch, state->description, remark.subject),
                      dg_spelling(dg_graph_terms(state->graph), remark.object));
}

static bool check_faults(const inference *state)
{
    DG_EACH_MATCH (fault, state->graph, DG_NONE, APP_FAULT, DG_NONE)
        return tell(state, fault.triple, state->error);
    return true;
}

static void take_caveats(const inference *state)
{
    state->app->caveats = (dg_strings){0};
    DG_EACH_MATCH (caveat, state->graph, DG_NONE, APP_CAVEAT, DG_NONE) {
        dg_error told;
        tell(state, caveat.triple, &told);
        DG_PUSH(state->arena, state->app->caveats, dg_copy(state->arena, told.message));
    }
}

static bool take_formulas(const inference *state)
{
    const dg_description *description = state->description;
    for (size_t i = 0; i < description->formulas.count; i++) {
        dg_triple formula = description->formulas.items[i];
        double value = number_at(state, formula.object, APP_RESULT, NAN);
        if (isnan(value))
            return dg_app_blame_formula(state->scratch, description, state->graph, formula,
                                        state->error);
        if (formula.predicate != APP_INSTANCES && (value < 0 || value > MAX_AMOUNT))
            return dg_app_fail_formula(
                state->scratch, description, formula,
                dg_format(state->scratch, "gives %g, which is not from 0 to %g", value, MAX_AMOUNT),
                state->error);
        state->app->quality_rules.items[i].value = value;
    }
    return true;
}

static bool take_components(const inference *state)
{
    size_t instances = 0;
    DG_EACH (each, state->description->components) {
        dg_term node = (*each)->term;
        dg_app_component *component = &state->app->components.items[(*each)->position];
        component->class = is(state, node, APP_IS_SCALABLE)     ? DG_SCALABLE
                           : is(state, node, APP_IS_REPLICABLE) ? DG_REPLICABLE
                                                                : DG_SINGLETON;
        component->instances = (unsigned)number_at(state, node, APP_RESULT, 1);
        component->asked = quantity(state, node, APP_INSTANCES, component->instances);
        component->min_instances = (unsigned)number_at(state, node, APP_FEWEST, 1);
        component->max_instances = (unsigned)number_at(state, node, APP_MOST, 1);
        component->needs = (dg_app_needs){
            quantity(state, node, APP_CORES, 0), quantity(state, node, APP_MEMORY, 0),
            quantity(state, node, APP_DISK, 0), quantity(state, node, APP_GPUS, 0)};
        component->service_time = quantity(state, node, APP_SERVICE_TIME, 0);
        instances += component->instances;
        if (instances > DG_APP_MAX_INSTANCES) {
            dg_fail_at(state->error, component->place, "with %s there are more than %d instances",
                       component->name, DG_APP_MAX_INSTANCES);
            state->error->cause = DG_TOO_LARGE;
            return false;
        }
    }
    return true;
}

static void take_links(const inference *state)
{
    DG_EACH (each, state->description->links) {
        dg_term node = (*each)->term;
        dg_app_link *link = &state->app->links.items[(*each)->position];
        link->reach = is(state, node, APP_IS_LOCALHOST_LINK)    ? DG_LOCALHOST
                      : is(state, node, APP_IS_LOCAL_AREA_LINK) ? DG_LOCAL_AREA
                                                                : DG_WIDE_AREA;
        link->is_static = is(state, node, APP_IS_STATIC_LINK);
        link->bandwidth = quantity(state, node, APP_BANDWIDTH, 0);
        link->latency = quantity(state, node, APP_LATENCY, 0);
        link->calls = quantity(state, node, APP_CALLS, 1);
    }
}

static bool infer(const inference *state, const double *metrics)
{
    const dg_description *description = state->description;
    if (!take_metrics(state, metrics) ||
        !dg_infer(description->knowledge->rules, state->graph, state->scratch, NULL,
                  state->error) ||
        !check_faults(state) || !take_formulas(state) || !take_components(state))
        return false;
    take_links(state);
    take_caveats(state);
    state->app->goals.workload = quantity(state, description->application, APP_WORKLOAD, 0);
    dg_app_read_groups(state->arena, state->scratch, state->graph, state->app);
    return true;
}

const dg_app *dg_app_reevaluate(dg_arena *arena, const dg_app *app, const double *metrics,
                                dg_error *error)
{
    const dg_description *description = app->description;
    dg_app *fresh = dg_duplicate(arena, app, sizeof *app);
    DG_DETACH(arena, fresh->components);
    DG_DETACH(arena, fresh->links);
    DG_DETACH(arena, fresh->metrics);
    DG_DETACH(arena, fresh->quality_rules);
    memset(&fresh->vm_groups, 0, sizeof fresh->vm_groups);
    memset(&fresh->location_groups, 0, sizeof fresh->location_groups);
    memset(&fresh->disk_groups, 0, sizeof fresh->disk_groups);

    dg_arena *scratch = dg_arena_new();
    dg_graph *graph =
        dg_graph_new(scratch, dg_terms_over(scratch, description->terms), description->graph);
    bool inferred = infer(&(inference){arena, scratch, description, graph, fresh, error}, metrics);
    dg_arena_free(scratch);
    return inferred ? fresh : NULL;
}
