/* A bounded memory of things that expire. When it is full, what was used longest ago goes. */
#ifndef DG_ACCESS_RECENT_H
#define DG_ACCESS_RECENT_H

#include "base/json.h"

typedef struct dg_recent dg_recent;

dg_recent *dg_recent_new(dg_arena *arena, size_t capacity);

/* Takes over the document, which may be NULL. */
void dg_recent_put(dg_recent *recent, const char *key, json_t *document, double seconds);

/* NULL if it is absent or has expired; valid until the next put. */
const json_t *dg_recent_get(dg_recent *recent, const char *key);

/* The seconds until it expires; 0 if it is absent. */
double dg_recent_time_left(dg_recent *recent, const char *key);

#endif
