/* An outside source of users: how it is asked, and what its word entitles them to. */
#ifndef DG_ACCESS_SOURCE_H
#define DG_ACCESS_SOURCE_H

#include "config/config.h"
#include "provider/transport.h"

typedef struct {
    const dg_config *config;
    const dg_source_config *settings;
    dg_transport *transport;
} dg_source;

bool dg_source_open(dg_source *source, dg_arena *arena, const dg_config *config,
                    const dg_source_config *settings, struct event_base *loop, dg_error *error);

typedef struct {
    int status;          /* 0 if there is no whole reply */
    const json_t *body;  /* NULL unless the status is 200, and the body JSON */
    const char *trouble; /* if there is no body, why */
} dg_source_reply;

/* Sends a GET, with headers that end with NULL. `done` runs later, and may free the arena. */
void dg_source_get(const dg_source *source, dg_arena *arena, const char *url,
                   const char *const *headers, void (*done)(void *context, const dg_source_reply *),
                   void *context);

/* Logs the trouble, which is the operator's to know, and gives the error for clients. */
void dg_source_fail(const dg_source *source, const char *trouble, dg_error *error);

/* The user whom the source knows by this id and as one of these teams. Of the grants that fit,
 * those of the highest role give the providers, and all give groups. DG_FORBIDDEN if none fits. */
dg_user *dg_source_user(const dg_source *source, dg_arena *arena, const char *id,
                        const dg_strings *teams, dg_error *error);

/* The source that a user's name starts with, or NULL. */
const dg_source_config *dg_source_of(const dg_config *config, const char *name);

/* A name that an operator typed, as it is written for such a user: SOURCE:a|b is SOURCE:a~7Cb. */
const char *dg_source_spelling(dg_arena *arena, const char *name);

#endif
