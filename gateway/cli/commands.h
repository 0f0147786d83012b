/* The subcommands. Each takes its own arguments, its name first, and returns the exit status. */
#ifndef DG_CLI_COMMANDS_H
#define DG_CLI_COMMANDS_H

#include "base/error.h"

enum {
    DG_EXIT_USAGE = 2
};

int dg_serve_command(int argc, char **argv);
int dg_check_command(int argc, char **argv);
int dg_explain_command(int argc, char **argv);
int dg_infer_command(int argc, char **argv);

/* Prints the error, and returns EXIT_FAILURE. */
int dg_cli_fail(const dg_error *error);

/* Prints what is wrong and how the named command is used, and returns DG_EXIT_USAGE. */
int dg_cli_misuse(const char *name, const char *format, ...) DG_PRINTF(2, 3);

#endif
