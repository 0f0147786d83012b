/* Runs a program, without a shell and without blocking the loop, and collects its standard output.
 * Its arguments and its standard error may hold secrets, so neither is ever reported. */
#ifndef DG_PROVIDER_COMMAND_H
#define DG_PROVIDER_COMMAND_H

#include "base/text.h"

#include <event2/event.h>

enum {
    DG_MAX_COMMAND_OUTPUT = 1024 * 1024
};

typedef struct {
    const char *const *words; /* the program, sought on PATH, and its arguments; ends with NULL */
    double timeout;           /* seconds */
    /* `failure` is NULL if the program exited with 0. A NUL follows the output. */
    void (*done)(void *context, const char *failure, dg_text output);
    void *context;
} dg_command;

/* `done` runs once, never before this returns. Freeing the arena first kills the program and its
 * children without calling back. */
void dg_command_run(dg_arena *arena, struct event_base *loop, dg_command command);

#endif
