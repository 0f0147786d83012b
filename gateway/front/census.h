/* A census: the entities that a filter selects, in one observation of each provider concerned. */
#ifndef DG_FRONT_CENSUS_H
#define DG_FRONT_CENSUS_H

#include "front/filter.h"

typedef struct {
    const dg_view *view; /* in its user's words; it lasts as long as the visit */
    dg_entity entity;
} dg_member;

typedef DG_VECTOR(dg_member) dg_members;

/* Asks the providers together. If one fails, it replies so and `done` never runs; otherwise `done`
 * may run before this returns. */
void dg_take_census(dg_visit *visit, const dg_filter *filter,
                    void (*done)(void *context, dg_members *members), void *context);

/* Fails on the first of these few that is no member. */
bool dg_members_check(const dg_members *members, const dg_handles *expected, dg_error *error);

#endif
