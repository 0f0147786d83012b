/* Times an application's way from its file to its workflow, in CPU time. Each argument is a file,
 * or SHAPE:COMPONENTS for a made-up one. The supply is three providers of 24 sizes each. */
#include "apps/load.h"
#include "base/spares.h"
#include "deploy/workflow.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    STAGES = 3,
    RUNS = 15,
    KEPT_HEAP_SIZE = 32 * 1024 * 1024, /* as in a gateway that serves */
    SERVICE = 5                        /* components */
};

static const char *const PROVIDERS[] = {"north", "south", "west"};

static double cpu_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static dg_supply supply_in(dg_arena *arena)
{
    dg_supply supply = {.room = DG_NO_LIMIT, .spending = INFINITY, .currency = "USD"};
    for (size_t i = 0; i < DG_COUNT(PROVIDERS); i++) {
        dg_vendor vendor = {.name = PROVIDERS[i],
                            .room = DG_NO_LIMIT,
                            .volume_price = 0.1,
                            .availability = 0.9999,
                            .machine_availability = 0.995};
        for (int cores = 1; cores <= 32; cores *= 2)
            for (int gib = cores; gib <= 8 * cores; gib *= 2) {
                double hourly =
                    0.004 + cores * (0.02 + 0.002 * (double)i) + gib * (0.005 - 0.001 * (double)i);
                DG_PUSH(arena, vendor.listings,
                        {.size = dg_format(arena, "c%dm%d", cores, gib),
                         .cores = cores,
                         .memory = gib,
                         .disk = INFINITY,
                         .hourly = hourly,
                         .suits = UINT64_MAX,
                         .rank = vendor.listings.count});
            }
        DG_PUSH(arena, supply.vendors, vendor);
    }
    return supply;
}

/* The component that links to this one. A tree is of services, each a chain from a public front to
 * a store; in a `lan` the whole tree must be at one location. */
static int caller_of(const char *shape, int component)
{
    if (dg_same(shape, "star"))
        return 0;
    return dg_same(shape, "chain") || component % SERVICE ? component - 1
                                                          : (component / SERVICE - 1) / 2 * SERVICE;
}

static dg_text made_up(dg_arena *arena, const char *shape, int count)
{
    dg_buffer out = {.arena = arena};
    dg_append(&out, "@prefix app: <urn:dragoman:application#> . @prefix : <urn:example:large#> .\n"
                    ":large a app:Application . :load a app:LoadMetric ; app:expected 20 .\n"
                    ":server a app:Package .\n");
    for (int i = 0; i < count; i++) {
        int place = i % SERVICE;
        dg_appendf(&out,
                   ":c%d a app:Component ; app:cores %g ; app:memory \"%g + load / 40\" ;\n"
                   "  app:listens [ app:name \"main\" ; app:port %d ; app:public %s ] ; %s\n"
                   "  app:installation :server .\n",
                   i, 0.5 * (1 + i % 4), 0.5 * (1 + i % 7), 1024 + i, place ? "false" : "true",
                   place == SERVICE - 1 ? "app:volume [ app:name \"data\" ; app:size 10 ] ;" : "");
        if (i)
            dg_appendf(&out, ":l%d a app:Link ; app:from :c%d ; app:to :c%d ; app:bandwidth %d .\n",
                       i, caller_of(shape, i), i,
                       dg_same(shape, "lan") || (dg_same(shape, "tree") && place) ? 200 : 1);
    }
    return (dg_text){out.data, out.size};
}

static dg_bundle *bundle_for(dg_arena *arena, const char *argument, dg_error *error)
{
    const char *colon = strchr(argument, ':');
    if (!colon)
        return dg_bundle_open(arena, argument, error);
    dg_bundle *bundle = dg_bundle_new(arena);
    bundle->entry = "large.ttl";
    const char *shape = dg_copy_text(arena, (dg_text){argument, (size_t)(colon - argument)});
    dg_text text = made_up(arena, shape, (int)strtol(colon + 1, NULL, 10));
    return dg_bundle_add(bundle, bundle->entry, text, error) ? bundle : NULL;
}

/* `marks` get the time before each stage, and after the last. */
static const dg_workflow *run_once(dg_arena *arena, dg_bundle *bundle, double *marks,
                                   dg_error *error)
{
    dg_supply supply = supply_in(arena);
    dg_terrain terrain = {0};
    for (size_t i = 0; i < DG_COUNT(PROVIDERS); i++)
        DG_PUSH(arena, terrain, {PROVIDERS[i], .names_groups = true});
    dg_design *design = DG_NEW(arena, dg_design);
    design->has_agents = true;
    marks[0] = cpu_time();
    design->app = dg_app_load(arena, bundle, error);
    marks[1] = cpu_time();
    if (design->app)
        design->placement =
            dg_place_app(arena, design->app, &supply, &(dg_circumstances){0}, error);
    marks[2] = cpu_time();
    if (!design->app || !design->placement || !dg_placement_fits(design->placement, error))
        return NULL;
    const dg_blueprint *blueprint = dg_blueprint_of(arena, design, terrain, error);
    const dg_workflow *workflow =
        blueprint ? dg_workflow_plan(arena, &(dg_deployment){.name = design->app->name}, blueprint,
                                     dg_assets_load(arena, NULL, ""), error)
                  : NULL;
    marks[3] = cpu_time();
    return workflow;
}

/* Prints the fastest run. */
static bool measure(const char *argument, dg_error *error)
{
    double best[STAGES + 1] = {[STAGES] = INFINITY}, marks[STAGES + 1];
    size_t machines = 0, steps = 0;
    for (int run = 0; run < RUNS; run++) {
        dg_arena *arena = dg_arena_new();
        dg_bundle *bundle = bundle_for(arena, argument, error);
        const dg_workflow *workflow = bundle ? run_once(arena, bundle, marks, error) : NULL;
        machines = workflow ? workflow->blueprint->design->placement->machines.count : 0;
        steps = workflow ? workflow->steps.count : 0;
        dg_arena_free(arena);
        if (!workflow)
            return false;
        if (marks[STAGES] - marks[0] < best[STAGES] - best[0])
            memcpy(best, marks, sizeof best);
    }
    (void)printf("%-28s %8zu %6zu", argument, machines, steps);
    for (int stage = 0; stage < STAGES; stage++)
        (void)printf(" %9.3f", 1e3 * (best[stage + 1] - best[stage]));
    (void)printf(" %9.3f\n", 1e3 * (best[STAGES] - best[0]));
    return true;
}

int main(int argc, char **argv)
{
    (void)printf("%-28s %8s %6s %9s %9s %9s %9s\n", "application", "machines", "steps", "infer",
                 "place", "workflow", "total ms");
    dg_spares_keep();
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_SIZE);
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_SIZE);
    dg_error error;
    for (int i = 1; i < argc; i++)
        if (!measure(argv[i], &error)) {
            (void)fprintf(stderr, "%s: %s\n", argv[i], error.message);
            return EXIT_FAILURE;
        }
    return EXIT_SUCCESS;
}
