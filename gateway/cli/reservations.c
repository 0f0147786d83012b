#include "cli/commands.h"

#include "cli/options.h"
#include "cli/remote.h"
#include "cli/table.h"

#include <stdlib.h>

static const dg_column_form COLUMNS[] = {{.member = "id"},       {.member = "state"},
                                         {.member = "user"},     {.member = "priority"},
                                         {.member = "start"},    {.member = "end"},
                                         {.member = "provider"}, {.member = "machine"},
                                         {.member = "reason"},   {0}};

/* Gives the rows to print. */
static const json_t *call(dg_arena *arena, const dg_strings *operands, bool all, dg_error *error)
{
    if (operands->count < 2) {
        const char *path = all ? "reservations?all" : "reservations";
        return json_object_get(dg_remote_call(arena, "GET", path, NULL, error), "reservations");
    }
    const char *verb = operands->items[0];
    bool extends = dg_same(verb, "extend");
    const char *path =
        dg_concat(arena, "reservations/", dg_remote_escape(arena, operands->items[1]),
                  extends ? "/extend" : "");
    json_t *body = extends ? json_pack("{so?}", "seconds",
                                       json_loads(operands->items[2], JSON_DECODE_ANY, NULL))
                           : NULL;
    const char *method = extends ? "POST" : dg_same(verb, "cancel") ? "DELETE" : "GET";
    json_t *reply = dg_remote_call(arena, method, path, body, error);
    return reply ? dg_json_keep(arena, json_pack("[O]", reply)) : NULL;
}

static bool is_well_formed(const dg_strings *operands, bool all)
{
    const char *verb = operands->count ? operands->items[0] : "list";
    if (dg_same(verb, "list"))
        return operands->count <= 1;
    if (dg_same(verb, "show") || dg_same(verb, "cancel"))
        return operands->count == 2 && !all;
    return dg_same(verb, "extend") && operands->count == 3 && !all;
}

static int run(int argc, char **argv)
{
    bool all = false;
    const dg_option options[] = {{"all", .flag = &all}, {0}};
    dg_strings operands;
    if (!dg_options_read(argc, argv, options, &operands))
        return DG_EXIT_USAGE;
    if (!is_well_formed(&operands, all))
        return dg_cli_misuse(argv[0], "give one of these forms");
    dg_arena *arena = dg_arena_new();
    dg_error error;
    const json_t *rows = call(arena, &operands, all, &error);
    if (rows)
        dg_print_rows(arena, rows, COLUMNS, false);
    dg_arena_free(arena);
    return rows ? EXIT_SUCCESS : dg_cli_fail(&error);
}

const dg_subcommand dg_reservations_command = {"reservations",
                                               "[list] [--all]\n"
                                               "show ID\n"
                                               "extend ID SECONDS\n"
                                               "cancel ID",
                                               "show, extend or cancel reservations", run};
