/* A mapping's examples, as they are written. docs/examples.md defines the files. */
#ifndef DG_AUTHOR_EXAMPLE_H
#define DG_AUTHOR_EXAMPLE_H

#include "config/provider.h"

typedef enum {
    DG_CUE_REQUEST, /* of a client */
    DG_CUE_CALL,    /* that must be made once, in its turn */
    DG_CUE_READ,    /* that may be made any number of times, once the calls before it are made */
    DG_CUE_LOGIN,   /* the same, for a plugin's own requests */
    DG_CUE_ANSWER,
} dg_cue_kind;

typedef struct {
    dg_cue_kind kind;
    dg_place place;
    const char *subject; /* a request's method and target, an operation, or a login's URL pattern */
    dg_pairs inputs;     /* with patterns for values */
    bool is_partial;     /* there may be other inputs too */
    dg_strings sent;     /* what the HTTP request of a call, read or login must hold */

    /* Of the reply, or the answer. `text` is NULL if there is none; a request has its rest there.
     */
    int status;
    dg_pairs headers;
    const char *text;
} dg_cue;

typedef struct {
    dg_settings settings, images;
    DG_VECTOR(dg_cue) cues;
} dg_example;

/* Adds what the file says. */
bool dg_example_read(dg_arena *arena, const char *path, dg_example *example, dg_error *error);

#endif
