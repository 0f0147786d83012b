#include "cli/commands.h"

#include "cli/options.h"
#include "enact/engine.h"

#include <stdio.h>
#include <stdlib.h>

static void print_kind(const dg_mapping *mapping, const dg_category *kind)
{
    dg_term class = mapping->support[kind->index].class;
    (void)printf("  %s: %s", kind->rendered.term, class ? "list" : "not mapped");
    if (dg_domain_find(mapping->domain, DG_CREATES, class))
        (void)printf(", create");
    if (dg_domain_find(mapping->domain, DG_DESTROYS, class))
        (void)printf(", delete");
    DG_EACH (action, kind->actions)
        if (mapping->support[(*action)->index].offered)
            (void)printf(", %s", (*action)->rendered.term);
    (void)printf("\n");
}

static void print_mapping(const char *name, const dg_mapping *mapping)
{
    (void)printf("%s: %s, with %zu rules and %zu actions\n", name, mapping->title,
                 mapping->rule_count, mapping->domain->actions.count);
    DG_EACH (kind, mapping->hub->categories)
        if ((*kind)->initial_state)
            print_kind(mapping, *kind);
}

static bool check_configuration(dg_arena *arena, const char *path, dg_error *error)
{
    const dg_config *config = dg_config_read(arena, path, error);
    const dg_engine *engine =
        config ? dg_engine_open(arena, config, DG_STORE_INSPECT, error) : NULL;
    if (!engine)
        return false;
    DG_EACH (site, engine->sites)
        print_mapping((*site)->account->name, (*site)->account->mapping);
    return true;
}

static bool check_mapping(dg_arena *arena, const char *folder, dg_error *error)
{
    const dg_hub *hub = dg_hub_read(arena, error);
    const char *path = strchr(folder, '/') ? folder : dg_concat(arena, "./", folder, "");
    const dg_mapping *mapping =
        hub ? dg_mapping_load(arena, hub, path, (dg_place){folder, 0}, error) : NULL;
    if (mapping)
        print_mapping(folder, mapping);
    return mapping;
}

static int run(int argc, char **argv)
{
    const char *config = NULL;
    dg_strings operands;
    if (!dg_options_read(argc, argv, (dg_option[]){{"config", .value = &config}, {0}}, &operands))
        return DG_EXIT_USAGE;
    if (operands.count != (config ? 0 : 1))
        return dg_cli_misuse(argv[0], "give either -c FILE or a mapping's folder");
    dg_arena *arena = dg_arena_new();
    dg_error error;
    bool sound = config ? check_configuration(arena, config, &error)
                        : check_mapping(arena, operands.items[0], &error);
    dg_arena_free(arena);
    return sound ? EXIT_SUCCESS : dg_cli_fail(&error);
}

const dg_subcommand dg_check_command = {"check", "(-c FILE | MAPPING_DIR)",
                                        "validate the files, and print what they can do", run};
