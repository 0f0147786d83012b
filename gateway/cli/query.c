#include "cli/commands.h"

#include "base/file.h"
#include "cli/options.h"
#include "cli/remote.h"
#include "cli/sparql.h"
#include "graph/vocabulary.h"

#include <dlfcn.h>
#include <stdlib.h>

static const dg_pair PREFIXES[] = {{"occi", DG_HUB}, {"al", DG_ALLOCATION}, {"rdf", DG_RDF}};

/* On the query's first line, so that its lines keep their numbers. */
static const char *with_prefixes(dg_arena *arena, const char *query)
{
    dg_buffer whole = {.arena = arena};
    for (size_t i = 0; i < DG_COUNT(PREFIXES); i++)
        if (!strstr(query, dg_concat(arena, "<", PREFIXES[i].value, ">")))
            dg_appendf(&whole, "PREFIX %s: <%s> ", PREFIXES[i].name, PREFIXES[i].value);
    dg_append(&whole, query);
    return dg_buffer_string(&whole);
}

static bool ask(dg_arena *arena, const char *query, const char *format, dg_error *error)
{
    void *module = dlopen(dg_concat(arena, dg_plugin_dir(), "/sparql.so", ""), RTLD_NOW);
    dg_sparql_runner *const *run_sparql = module ? dlsym(module, "dg_run_sparql") : NULL;
    if (!run_sparql)
        return dg_fail(error, DG_INTERNAL, "cannot load the SPARQL module: %s", dlerror());
    dg_sparql_job job = {.query = with_prefixes(arena, query),
                         .turtle = dg_remote_text(arena, "GET", "graph", NULL, error),
                         .base = dg_concat(arena, dg_remote_url(arena), "/", ""),
                         .format = format,
                         .failure = error->message,
                         .failure_size = sizeof error->message};
    return job.turtle && (*run_sparql)(&job);
}

static int run(int argc, char **argv)
{
    const char *format = "csv";
    const dg_option options[] = {{"format", .value = &format}, {0}};
    dg_strings operands;
    if (!dg_options_read(argc, argv, options, &operands))
        return DG_EXIT_USAGE;
    if (operands.count != 1)
        return dg_cli_misuse(argv[0], "give one query, in quotes");
    if (!dg_same(format, "csv") && !dg_same(format, "tsv") && !dg_same(format, "json"))
        return dg_cli_misuse(argv[0], "the format is csv, tsv or json");
    dg_arena *arena = dg_arena_new();
    dg_error error;
    bool answered = ask(arena, operands.items[0], format, &error);
    dg_arena_free(arena);
    return answered ? EXIT_SUCCESS : dg_cli_fail(&error);
}

const dg_subcommand dg_query_command = {"query", "SPARQL [--format csv|tsv|json]",
                                        "query your resources and offers at a running gateway",
                                        run};
