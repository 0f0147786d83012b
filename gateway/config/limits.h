/* What the file says of capacity, quotas, budgets and reservations. docs/cost.md and
 * docs/reservations.md define it. */
#ifndef DG_CONFIG_LIMITS_H
#define DG_CONFIG_LIMITS_H

#include "base/table.h"
#include "base/text.h"

#define DG_UNLIMITED (1LL << 60)

typedef enum {
    DG_MACHINES,
    DG_CORES,  /* in hundredths */
    DG_MEMORY, /* in MiB */
    DG_MEASURES
} dg_measure;

/* Whole numbers, so that sums are exact. */
typedef struct {
    long long of[DG_MEASURES];
} dg_load;

typedef struct {
    const char *name; /* in the file */
    double scale;     /* a load's units in one of the file's */
} dg_unit;

extern const dg_unit DG_UNITS[DG_MEASURES];
extern const dg_load DG_NO_LIMIT;

typedef struct {
    dg_load most;
    bool fractions;  /* a reservation may count as a part of its last core */
    bool discovered; /* the account's catalog tells it, and `most` says nothing */
} dg_capacity;

/* Prices for a month: of a GiB, or of an address. NAN is unknown. */
typedef struct {
    const char *currency;
    double volume, snapshot, address;
} dg_upkeep;

typedef struct {
    const char *currency;
    double amount;
} dg_money;

typedef struct {
    dg_load most;
    DG_VECTOR(dg_money) budget; /* for a month; if there is any, other currencies are barred */
    long long priority;         /* the highest that a user may ask for */
    long long reservations;     /* open at one time */
} dg_quota;

/* By name, with "*" for the rest. */
typedef struct {
    dg_table users, groups;
} dg_quotas;

typedef struct {
    double notice;     /* seconds before its end at which a reservation is announced */
    double idle_for;   /* seconds for which a machine stays in its user's pool */
    dg_pairs webhooks; /* names and URLs; the latter may be secrets */
} dg_reservation_config;

extern const dg_quota DG_DEFAULT_QUOTA;

#define DG_RESERVATION_DEFAULTS                                                                    \
    {                                                                                              \
        .notice = 300, .idle_for = 600                                                             \
    }

/* NULL if none applies. */
const dg_quota *dg_quota_in(const dg_table *quotas, const char *name);

#endif
