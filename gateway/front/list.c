#include "front/routes.h"

#include "front/present.h"

static void on_counted(void *visit, dg_members *members)
{
    dg_present_members(visit, members);
}

void dg_serve_list(dg_visit *visit)
{
    const dg_filter *filter = dg_filter_read(visit, &visit->message);
    if (filter)
        dg_take_census(visit, filter, on_counted, visit);
}

void dg_serve_listed(dg_visit *visit, dg_handles entities)
{
    dg_take_census(visit, dg_filter_of(visit, entities), on_counted, visit);
}
