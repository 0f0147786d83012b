/* The subcommands' options, read in one way. */
#ifndef DG_CLI_OPTIONS_H
#define DG_CLI_OPTIONS_H

#include <stdbool.h>

typedef struct {
    const char *config, *listen, *repeat; /* NULL if not given */
    bool demo;
    char **operands;
    int operand_count;
} dg_options;

/* `allowed` holds the first letter of each option that the command takes. False after saying what
 * is wrong. */
bool dg_options_read(int argc, char **argv, const char *allowed, dg_options *options);

#endif
