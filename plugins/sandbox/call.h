/* A call under way: its inputs, its faults and the checks that operations share. A function that
 * returns false or NULL has set the fault. An operation checks everything before it changes
 * anything.
 */
#ifndef SANDBOX_CALL_H
#define SANDBOX_CALL_H

#include "cloud.h"

#include <stdio.h>

typedef struct {
    sandbox_cloud *cloud;
    dg_plugin_scope *scope;
    dg_plugin_pairs inputs;
    dg_plugin_step *step;
    FILE *reply;
} sandbox_call;

typedef enum {
    NO_SUCH_THING,
    WRONG_STATE,
    IN_USE,
    BAD_VALUE,
    OUT_OF_ROOM
} sandbox_fault;

bool sandbox_refuse(const sandbox_call *call, sandbox_fault fault, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* NULL if it was not given. */
const char *sandbox_input(const sandbox_call *call, const char *name);

/* Tells whether an input's name is LIST.N. */
bool sandbox_in_list(const char *name, const char *list);

/* Decimal digits alone, from `least` to `most`. Sets no fault. */
bool sandbox_parse_count(const char *text, unsigned long least, unsigned long most,
                         unsigned long *count);

/* Sets no fault. */
bool sandbox_parse_address(const char *text, uint32_t *address);

/* Each of these reads a required input. */
bool sandbox_number(const sandbox_call *call, const char *input, unsigned long least,
                    unsigned long most, unsigned long *number);
bool sandbox_block(const sandbox_call *call, const char *input, unsigned shortest, unsigned longest,
                   sandbox_range *range);

/* The thing whose id is in a required input. */
sandbox_thing *sandbox_named(const sandbox_call *call, const char *input, sandbox_kind kind);

/* `states` is a set of them. */
bool sandbox_check_state(const sandbox_call *call, const sandbox_thing *server, unsigned states);

/* Checks that an input, if given, is fit to keep and to send back in XML. */
bool sandbox_check_text(const sandbox_call *call, const char *input);

/* Adds a thing with the call's Label and Token, and answers with its id. */
sandbox_thing *sandbox_create(const sandbox_call *call, sandbox_kind kind);

/* Destroys the thing, or passes on the failure to get one. */
bool sandbox_erase(const sandbox_call *call, sandbox_thing *thing);

#endif
