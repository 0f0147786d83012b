/* A provider as the file describes it, or one account there with all that it takes to open it. */
#ifndef DG_CONFIG_PROVIDER_H
#define DG_CONFIG_PROVIDER_H

#include "config/limits.h"
#include "config/market.h"

/* Every provider takes this setting, since its offers are matched by it. */
#define DG_REGION_SETTING "region"

typedef struct {
    const char *name; /* nested keys are joined by dots: "credentials.access_key" */
    const char *value;
    dg_place place;
} dg_setting;

typedef DG_VECTOR(dg_setting) dg_settings;

typedef struct {
    const char *name; /* [a-z0-9][a-z0-9-]*, since it starts ids and is an OCCI term */
    const char *user; /* whose own account this is; NULL for the shared one */
    dg_place place;
    dg_setting mapping; /* an installed mapping's name, or with a slash a folder's path */
    dg_settings images; /* portable names and native ids; the first is the default */
    dg_strings allowed_images, allowed_sizes; /* shell patterns; none allows all */
    bool shared;         /* whether the provider has a shared account; true by default */
    bool rate_limits;    /* whether the mapping's limits apply; true by default */
    double call_timeout; /* seconds */
    const char *ca;      /* a PEM file of the only authorities to trust, or NULL */
    dg_strings regions;  /* further names by which a signed call selects it */
    dg_terms_of_sale sale;
    const dg_capacity *cap;  /* of each account, or NULL */
    const dg_upkeep *upkeep; /* or NULL */
    dg_settings settings;    /* all other keys, for the plugin and the mapping to claim */
} dg_provider_config;

#endif
