#include "cli/commands.h"
#include "cli/options.h"
#include "config/config.h"
#include "store/store.h"

#include <stdlib.h>

static int run(int argc, char **argv)
{
    const char *path = NULL;
    dg_strings operands;
    if (!dg_options_read(argc, argv, (dg_option[]){{"config", .value = &path}, {0}}, &operands))
        return DG_EXIT_USAGE;
    if (!path || operands.count != 1)
        return dg_cli_misuse(argv[0], "give -c FILE and the folder for the copy");
    dg_arena *arena = dg_arena_new();
    dg_error error;
    const dg_config *config = dg_config_read(arena, path, &error);
    bool saved = config && dg_store_back_up(config->state, operands.items[0], &error);
    dg_arena_free(arena);
    return saved ? EXIT_SUCCESS : dg_cli_fail(&error);
}

const dg_subcommand dg_backup_command = {"backup", "-c FILE FOLDER",
                                         "copy the state folder, even while it is in use", run};
