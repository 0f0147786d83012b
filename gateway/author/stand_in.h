/* Plays the provider's part in an example. It stands between a plugin and the network: the plugin
 * encodes each call and decodes each canned reply, but no request ever leaves. */
#ifndef DG_AUTHOR_STAND_IN_H
#define DG_AUTHOR_STAND_IN_H

#include "author/example.h"
#include "provider/mapping.h"

typedef struct {
    dg_arena *arena;
    const dg_example *example;
    const dg_mapping *mapping;
    const dg_cue *request; /* the one being served */
    const dg_cue *next;    /* its next call, or its answer if all are made */
    dg_pairs captured;     /* the values of ${names} */
    dg_error failure;      /* the first departure from the example */
} dg_stand_in;

/* The mapping's plugin, behind the stand-in. A process has one stand-in. */
const dg_plugin *dg_stand_in_plugin(dg_stand_in *stand_in);

/* Expects the calls of this request from now on. */
void dg_stand_in_begin(dg_stand_in *stand_in, const dg_cue *request);

/* The text with each captured ${name} replaced by its value. */
char *dg_stand_in_fill(const dg_stand_in *stand_in, const char *text);

#endif
