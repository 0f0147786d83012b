/* Meters: what each machine takes and costs now, and what open operations may yet make it take.
 * Both are records of the store, and are summed here for each account, user and group. */
#ifndef DG_BROKER_METERS_H
#define DG_BROKER_METERS_H

#include "broker/meter.h"
#include "broker/office.h"

#define DG_RESERVATION_ID "dragoman.reservation.id"

/* One machine, with the holds on it. */
typedef struct dg_tab {
    dg_meter *meter; /* or NULL */
    dg_meter most;   /* that the meter and the holds may come to */
    LIST_HEAD(, dg_hold) holds;
    struct dg_total *totals[DG_SPHERES];
    LIST_ENTRY(dg_tab) peers[DG_SPHERES];
    double touched_at; /* by dg_now() */
    char key[];
} dg_tab;

typedef struct dg_total {
    dg_load load;
    dg_load lasting; /* of the machines that no reservation will release */
    LIST_HEAD(, dg_tab) tabs;
} dg_total;

typedef struct dg_meters dg_meters;

dg_meters *dg_meters_load(dg_office *office);

const dg_total *dg_total_of(dg_meters *meters, dg_sphere sphere, const char *name);
/* NULL if nothing is known of the machine. */
const dg_tab *dg_tab_of(const dg_meters *meters, const char *account, const char *machine);

/* Every machine's meter, including those of accounts that have left the configuration. */
void dg_meters_each(const dg_meters *meters, void (*visit)(void *context, const dg_meter *),
                    void *context);

/* These three stage what they change. The first two enter the machine's cost until now. */
void dg_meter_set(dg_meters *meters, const dg_meter *meter);
void dg_meter_close(dg_meters *meters, const char *account, const char *machine);
/* From an observation, which is that `operation`'s or with NULL a recount's. `machine` is the id
 * that clients use. */
void dg_meter_read(dg_meters *meters, dg_site *site, const dg_catalog *catalog,
                   const dg_graph *graph, dg_term node, const char *machine, const char *operation);

bool dg_machine_is_running(const dg_graph *graph, dg_term node);

/* A hold lasts as long as its operation. One that is not `durable` is only in memory. */
void dg_hold_put(dg_meters *meters, const char *operation, const dg_meter *meter, bool durable);
void dg_hold_drop(dg_meters *meters, const char *operation);

/* Drops those that a crash has left without an operation, which a shared store does by itself. */
void dg_holds_drop_stale(dg_meters *meters);

#endif
