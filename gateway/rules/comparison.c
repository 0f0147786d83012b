#include "rules/comparison.h"

#include "graph/literal.h"

#include <stdlib.h>
#include <time.h>

#define ORDER(a, b) ((a) < (b) ? DG_BELOW : (a) > (b) ? DG_ABOVE : DG_LEVEL)

/* Seconds since 1970. A time without a zone is taken as UTC. */
static bool instant_of(const dg_terms *terms, dg_term term, double *instant)
{
    if (!dg_same(dg_datatype_of(terms, term), DG_XSD "dateTime"))
        return false;
    struct tm parts = {0};
    char *rest = strptime(dg_spelling(terms, term), "%Y-%m-%dT%H:%M:%S", &parts);
    double fraction = rest && *rest == '.' ? strtod(rest, &rest) : 0;
    if (rest && *rest)
        rest = strptime(rest, "%z", &parts);
    double offset = (double)parts.tm_gmtoff;
    *instant = (double)timegm(&parts) - offset + fraction;
    return rest && !*rest;
}

dg_comparison dg_compare(const dg_terms *terms, dg_term a, dg_term b)
{
    const dg_value *first = dg_value_of(terms, a);
    const dg_value *second = dg_value_of(terms, b);
    if (first->kind == DG_INTEGER && second->kind == DG_INTEGER)
        return ORDER(first->integer, second->integer);
    bool (*measure)(const dg_terms *, dg_term, double *) =
        first->kind == DG_LITERAL ? instant_of : dg_number_of;
    double x = 0;
    double y = 0;
    if (measure(terms, a, &x) && measure(terms, b, &y))
        return ORDER(x, y);
    return a == b ? DG_SAME : DG_DIFFERENT;
}

int dg_collate(const dg_terms *terms, dg_term a, dg_term b)
{
    if (a == b)
        return 0;
    dg_comparison outcome = dg_compare(terms, a, b);
    if (outcome != DG_DIFFERENT)
        return (outcome == DG_ABOVE) - (outcome == DG_BELOW);
    double number = 0;
    int numbers_first = dg_number_of(terms, b, &number) - dg_number_of(terms, a, &number);
    return numbers_first ? numbers_first : strcmp(dg_spelling(terms, a), dg_spelling(terms, b));
}

bool dg_run_comparison(const dg_invocation *call)
{
    dg_comparison outcome = dg_compare(call->terms, dg_argument(call, 0), dg_argument(call, 1));
    return (call->clause->builtin->variant & (int)outcome) != 0;
}
