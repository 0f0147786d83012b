/* Assets: the entities that an application has or is being given. Each is a record of its own, so
 * that a step writes little. Only the holder of the application's lock writes them. */
#ifndef DG_DEPLOY_ASSETS_H
#define DG_DEPLOY_ASSETS_H

#include "base/json.h"
#include "base/table.h"
#include "enact/view.h"

typedef enum {
    DG_ASSET_MACHINE,
    DG_ASSET_GROUP,
    DG_ASSET_ADDRESS,
    DG_ASSET_VOLUME,
    DG_ASSET_NETWORK,
    DG_ASSET_KINDS
} dg_asset_kind;

/* Of a machine, to another of the application's assets. */
typedef struct {
    const char *target; /* its key */
    const char *id, *device;
} dg_asset_link;

/* Whatever is not known is NULL. */
typedef struct {
    const char *key; /* random, so a replacement has another */
    dg_asset_kind kind;
    const char *name;
    const char *identity; /* that of the piece of a blueprint that it was made as */
    const char *provider, *account;
    const char *cloud;  /* the account's identity when it was last seen there */
    const char *tenant; /* and its tenant */
    long long change;   /* that made it */
    const char *id;     /* NULL until its create has ended */
    bool miscarried;    /* that failed, and left it */
    bool halted;        /* of a machine: a workflow has stopped it */
    bool gone;          /* it has been dropped */

    /* As last seen. */
    const char *state, *address, *native_id;
    const char *unseen; /* why the inspection could not tell; this is not stored */
    double gib;
    DG_VECTOR(dg_asset_link) links;

    /* A machine's size or a group's rules as they were asked for, and as they then read. Once they
     * read otherwise the setting is "". */
    const char *setting, *reading;
    dg_strings named;         /* of a group: the keys of the groups that its rules may name */
    const char *first_holder; /* of a volume: the key of the first machine to be given it */

    /* Of the order that is under way. */
    const char *claim, *operation, *doing, *next_setting;
    bool deletes;
} dg_asset;

typedef struct {
    dg_arena *arena;
    dg_store *store; /* NULL for assets that are only in memory */
    const char *shelf;
    DG_VECTOR(dg_asset *) all; /* with those that have gone since they were loaded */
    dg_table by_key, by_id;
    dg_strings astray; /* accounts that the inspection suspects of leading elsewhere now */
} dg_assets;

/* "machine" and so on, and the hub's kind. */
const char *dg_asset_kind_name(dg_asset_kind kind);
const dg_category *dg_asset_category(const dg_hub *hub, dg_asset_kind kind);

/* 128 random bits, in hexadecimal. */
const char *dg_random_key(dg_arena *arena);

/* Copies of those of an application. With no store there are none. */
dg_assets *dg_assets_load(dg_arena *arena, dg_store *store, const char *application);

/* In memory. It gets a key if it has none. */
dg_asset *dg_assets_add(dg_assets *assets, dg_asset asset);
void dg_asset_identify(dg_assets *assets, dg_asset *asset, const char *id);
void dg_asset_forget(dg_assets *assets, dg_asset *asset);

/* The one that a machine is linked to, or NULL. */
const char *dg_asset_public_address(const dg_assets *assets, const dg_asset *machine);

/* Stages it as it is now; if it has gone, its end. */
void dg_asset_save(const dg_assets *assets, const dg_asset *asset);

/* Takes in what a view shows of it. False if the view lacks it. */
bool dg_asset_observe(const dg_assets *assets, dg_asset *asset, const dg_view *view);

#endif
