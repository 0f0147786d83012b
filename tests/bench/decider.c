/* Times the broker's decisions. `decider CONFIG REQUESTS ROUNDS` reads lines of "CORES MEMORY GPUS
 * MAX_PRICE", prints each one's winner, and then the CPU microseconds of opening the market, of the
 * first decision, which builds the index, and of a mean later one in the best round. */
#include "base/file.h"
#include "broker/broker.h"
#include "broker/placement.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    FIELDS = 4
};

typedef DG_VECTOR(dg_request) requests;

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void require(bool holds, const dg_error *error)
{
    if (holds)
        return;
    (void)fprintf(stderr, "%s\n", error->message);
    exit(EXIT_FAILURE);
}

static requests read_requests(dg_arena *arena, const dg_hub *hub, const char *path)
{
    static const char *const NAMES[FIELDS] = {"occi.compute.cores", "occi.compute.memory",
                                              "dragoman.compute.gpus",
                                              "dragoman.compute.max_price"};
    dg_error error;
    requests all = {0};
    char *lines = dg_read_file(arena, path, &error);
    require(lines, &error);
    for (char *line; (line = strtok_r(lines, "\n", &lines));) {
        dg_request request = {DG_CREATE, .entity.kind = dg_hub_kind(hub, dg_text_of("compute"))};
        dg_occi_message message = {0};
        DG_PUSH(arena, message.categories, request.entity.kind->rendered);
        for (size_t i = 0; i < FIELDS; i++) {
            const char *value = strtok_r(line, " ", &line);
            if (!dg_same(value, "0"))
                DG_PUSH(arena, message.attributes, {.name = NAMES[i], .value = value});
        }
        require(dg_request_fill(arena, hub, &message, &request, &error), &error);
        DG_PUSH(arena, all, request);
    }
    return all;
}

static void on_ranked(void *out, const dg_ranking *ranking, const dg_error *error)
{
    require(ranking, error);
    const dg_standing *best = ranking->ranked.items;
    if (out)
        (void)fprintf(out, "%s %s\n", best ? best->offer.site->account->name : "none",
                      best ? best->offer.size : "none");
}

/* As a create does. */
static double decide(dg_engine *engine, const dg_request *request, FILE *out)
{
    double start = microseconds();
    dg_arena *arena = dg_arena_new();
    dg_rank_offers(&(dg_inquiry){.arena = arena,
                                 .engine = engine,
                                 .user = &engine->config->users.items[0].user,
                                 .request = request,
                                 .depth = DG_OFFERS_TRIED,
                                 .terse = true,
                                 .done = on_ranked,
                                 .context = out});
    dg_arena_free(arena);
    return microseconds() - start;
}

static void on_catalog(void *loaded, const dg_catalog *catalog, const dg_error *error)
{
    require(catalog, error);
    ++*(size_t *)loaded;
}

static void load_catalogs(dg_arena *arena, const dg_engine *engine)
{
    size_t loaded = 0;
    DG_EACH (site, engine->sites)
        dg_catalogs_get((*site)->catalogs, (*site)->account, arena, on_catalog, &loaded);
    while (loaded < engine->sites.count)
        event_base_loop(engine->loop, EVLOOP_ONCE);
}

int main(int argc, char **argv)
{
    dg_error error = {DG_INVALID, "usage: decider CONFIG REQUESTS ROUNDS"};
    require(argc == 4, &error);
    dg_arena *arena = dg_arena_new();
    const dg_config *config = dg_config_read(arena, argv[1], &error);
    dg_engine *engine = config ? dg_engine_open(arena, config, DG_STORE_SERVE, &error) : NULL;
    double start = microseconds();
    require(engine && dg_broker_open(engine, &error), &error);
    double opening = microseconds() - start;
    load_catalogs(arena, engine);
    requests all = read_requests(arena, engine->hub, argv[2]);
    double indexing = decide(engine, all.items, NULL), best = 0;
    DG_EACH (request, all)
        decide(engine, request, stdout);
    for (long round = strtol(argv[3], NULL, 10); round > 0; round--) {
        double total = 0;
        DG_EACH (request, all)
            total += decide(engine, request, NULL);
        best = best == 0 || total < best ? total : best;
    }
    (void)printf("%.0f %.0f %.1f\n", opening, indexing, best / (double)all.count);
    dg_arena_free(arena);
    return EXIT_SUCCESS;
}
