/* A commented mapping to start from, which passes `check` and as yet maps nothing. */
#ifndef DG_AUTHOR_STARTER_H
#define DG_AUTHOR_STARTER_H

#include "import/description.h"

typedef struct {
    const dg_description *description;
    const dg_strings *documents; /* that it was read from */
    const char *root;            /* as it was read; may be NULL */
    const char *folder;
    const char *prefix; /* of the provider's own names */
} dg_starter;

/* Makes the folder if need be. If one of its files exists already, none is written. */
bool dg_starter_write(dg_arena *arena, const dg_starter *starter, dg_error *error);

#endif
