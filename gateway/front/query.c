#include "front/query.h"

#include <stdlib.h>

enum {
    USUAL_PAGE_SIZE = 100,
    LARGEST_PAGE_SIZE = 1000
};

static bool read_count(const dg_pair *parameter, size_t *count, dg_error *error)
{
    const char *text = parameter->value;
    *count = text[strspn(text, "0123456789")] ? 0 : strtoul(text, NULL, 10);
    return *count || dg_fail(error, DG_INVALID, "%s must be a whole number from 1, not \"%s\"",
                             parameter->name, text);
}

static bool read_parameter(dg_visit *visit, const dg_pair *parameter, dg_error *error)
{
    const char *name = parameter->name;
    bool is_entity = visit->target.type == DG_AT_ENTITY;
    bool lists = dg_visit_reads(visit) && !is_entity;
    if (dg_same(name, "page") && lists && !visit->page)
        return read_count(parameter, &visit->page, error);
    if (dg_same(name, "number") && lists && !visit->page_size)
        return read_count(parameter, &visit->page_size, error);
    if (dg_same(name, "action") && !visit->action && dg_visit_is(visit, "POST"))
        visit->action = parameter->value;
    else if (dg_same(name, "dry-run") && (!*parameter->value || dg_same(parameter->value, "true")))
        visit->dry_run = true;
    else if (dg_same(name, "boot-log") && is_entity && dg_visit_reads(visit))
        visit->boot_log = true;
    else
        return dg_fail(
            error, DG_INVALID,
            "the query parameter %s=%s is not understood; a change takes dry-run, a POST "
            "one action, a list page and number, and a GET of a machine boot-log",
            name, parameter->value);
    return true;
}

bool dg_query_read(dg_visit *visit, dg_error *error)
{
    DG_EACH (parameter, visit->exchange->query)
        if (!read_parameter(visit, parameter, error))
            return false;
    if (visit->page_size && !visit->page)
        visit->page = 1;
    if (!visit->page_size)
        visit->page_size = USUAL_PAGE_SIZE;
    return visit->page_size <= LARGEST_PAGE_SIZE ||
           dg_fail(error, DG_TOO_LARGE, "number may be %d at most", LARGEST_PAGE_SIZE);
}
