/* dragoman infer: runs a rule file on an RDF document. */
#include "cli/commands.h"
#include "cli/options.h"
#include "graph/notation.h"
#include "graph/turtle.h"
#include "rules/rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MAX_REPEATS = 1000000000
};

typedef struct {
    dg_terms *terms;
    const dg_ruleset *rules;
    dg_triples data;
} problem;

static bool load(dg_arena *arena, const char *rules_path, const char *data_path, problem *loaded,
                 dg_error *error)
{
    dg_rule_list *rules = DG_NEW(arena, dg_rule_list);
    loaded->terms = dg_terms_new(arena);
    if (!dg_rules_read(arena, loaded->terms, rules_path, rules, rules, error))
        return false;
    loaded->rules = dg_ruleset_compile(arena, rules, error);
    const dg_turtle *document =
        loaded->rules ? dg_turtle_read(arena, loaded->terms, data_path, error) : NULL;
    if (document)
        loaded->data = dg_graph_own(document->graph, arena);
    return document != NULL;
}

/* The data and its deductions, in a graph and a layer of terms of their own, as for a request. */
static dg_graph *solve(dg_arena *arena, const problem *given, dg_error *error)
{
    dg_graph *graph = dg_graph_new(arena, dg_terms_over(arena, given->terms), NULL);
    DG_EACH (triple, given->data)
        dg_graph_add(graph, triple->subject, triple->predicate, triple->object);
    return dg_infer(given->rules, graph, arena, NULL, error) ? graph : NULL;
}

static bool print_deductions(dg_arena *arena, const problem *given, dg_error *error)
{
    const dg_graph *graph = solve(arena, given, error);
    if (!graph)
        return false;
    dg_buffer line = {.arena = arena};
    DG_EACH (relation, *dg_graph_relations(graph))
        DG_EACH (row, (*relation)->rows) {
            if (row->serial < given->data.count)
                continue;
            line.size = 0;
            dg_write_ntriple(&line, dg_graph_terms(graph),
                             (dg_triple){row->subject, (*relation)->predicate, row->object});
            (void)fputs(dg_buffer_string(&line), stdout);
        }
    return true;
}

static bool print_timing(const problem *given, long repeats, dg_error *error)
{
    bool solved = true;
    clock_t start = clock();
    for (long i = 0; solved && i < repeats; i++) {
        dg_arena *arena = dg_arena_new();
        solved = solve(arena, given, error) != NULL;
        dg_arena_free(arena);
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    if (solved)
        (void)fprintf(stderr, "%.2f microseconds of CPU per run\n",
                      seconds * 1e6 / (double)repeats);
    return solved;
}

static int run(int argc, char **argv)
{
    const char *repeat = NULL;
    dg_strings operands;
    if (!dg_options_read(argc, argv, (dg_option[]){{"repeat", .value = &repeat}, {0}}, &operands))
        return DG_EXIT_USAGE;
    char *end = NULL;
    long repeats = repeat ? strtol(repeat, &end, 10) : 0;
    if (repeat && (repeats < 1 || repeats > MAX_REPEATS || *end))
        return dg_cli_misuse(argv[0], "--repeat takes a number from 1 to %d", MAX_REPEATS);
    if (operands.count != 2)
        return dg_cli_misuse(argv[0], "name a rule file and a data file");

    dg_arena *arena = dg_arena_new();
    dg_error error;
    problem given = {0};
    bool done = load(arena, operands.items[0], operands.items[1], &given, &error) &&
                print_deductions(arena, &given, &error) &&
                (!repeats || print_timing(&given, repeats, &error));
    dg_arena_free(arena);
    return done ? EXIT_SUCCESS : dg_cli_fail(&error);
}

const dg_subcommand dg_infer_command = {"infer", "RULES DATA [--repeat N]",
                                        "print what the rules deduce, as N-Triples", run};
