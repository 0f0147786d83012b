/* A lookup: the goal of finding something out. It always asks the provider. */
#ifndef DG_ENACT_LOOKUP_H
#define DG_ENACT_LOOKUP_H

#include "enact/view.h"

typedef struct {
    dg_arena *arena; /* holds the view; `done` may free it */
    const dg_site *site;
    const dg_user *user;
    const dg_category *kind;
    const char *id; /* NULL for all of the kind */
    /* With a view that shows what was asked for, or with an error. */
    void (*done)(void *context, const dg_view *view, const dg_error *error);
    void *context;
} dg_lookup;

/* `done` never runs before this returns. */
void dg_look_up(const dg_lookup *lookup);

#endif
