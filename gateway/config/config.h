/* The configuration file, with its secrets resolved. docs/configuration.md defines it. Every error
 * names file, line and cause, and never a secret's value. */
#ifndef DG_CONFIG_CONFIG_H
#define DG_CONFIG_CONFIG_H

#include "base/error.h"

typedef enum {
    DG_ROLE_READ,
    DG_ROLE_WRITE,
    DG_ROLE_ADMIN,
} dg_role;

typedef struct {
    const char *name;
    const char *token;
    dg_role role;
    dg_strings providers; /* in the order of the file's providers; all of them by default */
} dg_user;

typedef struct {
    const char *name; /* nested keys are joined by dots: "credentials.access_key" */
    const char *value;
    dg_place place;
} dg_setting;

typedef DG_VECTOR(dg_setting) dg_settings;

typedef struct {
    const char *name; /* [a-z0-9][a-z0-9-]*, since it starts ids and is an OCCI term */
    dg_place place;
    dg_setting mapping; /* an installed mapping's name, or with a slash a folder's path */
    dg_settings images; /* portable names and native ids; the first is the default */
    dg_strings allowed_images, allowed_sizes; /* shell patterns; none allows all */
    bool rate_limits;     /* whether the mapping's limits apply; true by default */
    double call_timeout;  /* seconds */
    dg_settings settings; /* all other keys, for the plugin and the mapping to claim */
} dg_provider_config;

typedef struct {
    const char *listen;   /* HOST:PORT */
    const char *state;    /* a folder; NULL keeps the journal in memory */
    double reply_within;  /* seconds */
    double finish_within; /* an operation's deadline, in seconds */
    bool open;            /* the demo: no authentication, and everyone is the first user */
    DG_VECTOR(dg_user) users;
    DG_VECTOR(dg_provider_config) providers;
} dg_config;

/* Relative paths in the file are taken from its folder. */
dg_config *dg_config_read(dg_arena *arena, const char *path, dg_error *error);

/* Two sandbox clouds, open to all, with nothing on disk. */
dg_config *dg_config_demo(dg_arena *arena);

#endif
