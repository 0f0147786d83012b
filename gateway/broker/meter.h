/* A meter: what one machine takes and costs, and its form in the store. */
#ifndef DG_BROKER_METER_H
#define DG_BROKER_METER_H

#include "broker/calendar.h"
#include "broker/offer.h"

typedef struct {
    const char *account; /* its key */
    const char *machine; /* NULL for one that is being made */
    const char *owner;
    const char *reservation; /* that it was made for, or NULL */
    dg_load size;            /* zero in a hold that adds nothing */
    long long share;         /* unless 0, its cores as its account's cap counts them */
    dg_price price;
    bool running;
    double since; /* the date from which its cost has not been entered */
} dg_meter;

typedef enum {
    DG_OF_ACCOUNT,
    DG_OF_USER,
    DG_OF_GROUP,
    DG_SPHERES
} dg_sphere;

/* The name of a machine's account, user or group; NULL if it has none. */
const char *dg_meter_holder(dg_arena *arena, const dg_meter *meter, dg_sphere sphere);
/* What it adds to a total. A machine that is not running has no cores or memory. */
dg_load dg_meter_load(const dg_meter *meter, dg_sphere sphere);
/* The most of the two, with the second's owner. */
dg_meter dg_meter_merge(dg_meter one, const dg_meter *other);
/* A running machine of this size. */
dg_meter dg_meter_for(const dg_offer *offer);

/* Leaves `since` aside. */
bool dg_meters_agree(const dg_meter *one, const dg_meter *other);

/* Each gives one allocation, for free(). The second gives NULL for NULL. */
dg_meter *dg_meter_copy(const dg_meter *meter);
dg_meter *dg_meter_parse(const char *text);
const char *dg_meter_spell(dg_arena *arena, const dg_meter *meter);

/* A meter within another record. What is read borrows its texts. */
json_t *dg_meter_to_json(const dg_meter *meter);
dg_meter dg_meter_from_json(const json_t *document);

#endif
