/* Reads: the operations that tell what is at a provider, and the queries that they answer. */
#ifndef DG_PROVIDER_READ_H
#define DG_PROVIDER_READ_H

#include "provider/paging.h"
#include "rules/clause.h"

typedef struct {
    const char *call;
    dg_term class;
    bool catalog;
    dg_term after; /* if set, it waits for its companions, and takes their values of this */
    const dg_reading *reading;
    dg_paging paging;
} dg_read;

/* One way to call a read: for all of its class, or for those with given values of a property. */
typedef struct dg_selector {
    const dg_read *read;
    dg_term by; /* DG_NONE for all */
    dg_assignments inputs;
    dg_place place;      /* of those */
    size_t batch;        /* how many values one call takes */
    dg_strings like;     /* shell patterns; if there are any, no other value can exist */
    bool takes_integers; /* so that no other value can exist */
    const struct dg_selector
        *companion; /* the next of its class and property, made along with it */
} dg_selector;

typedef DG_VECTOR(dg_selector) dg_selectors;

/* What a mapping says of all its reads. */
typedef struct {
    const dg_service *service;
    const char *page_token, *page_input;
    size_t batch;
} dg_read_conventions;

bool dg_selectors_read(dg_arena *arena, const dg_turtle *document,
                       const dg_read_conventions *conventions, dg_selectors *selectors,
                       dg_error *error);

/* The operation of this name, or NULL and an error that names the description. */
const dg_signature *dg_signature_of(const dg_service *service, const char *call, dg_place place,
                                    dg_error *error);

bool dg_inputs_check(const dg_signature *signature, const dg_assignments *inputs, dg_place place,
                     dg_error *error);

typedef struct {
    const dg_selector *selector;
    dg_term value;
} dg_query;

typedef DG_VECTOR(dg_query) dg_queries;

/* Appends the query unless the list has it. */
void dg_queries_include(dg_arena *arena, dg_queries *queries, dg_query query);

/* The first selector for this class by this property, outside the catalog; or NULL. */
const dg_selector *dg_selector_find(const dg_selectors *selectors, dg_term class, dg_term by);

/* Whether some record of class `inner` (or any, for DG_NONE) is nested in those of class `outer`
 * and has them as `property` (or as any). */
bool dg_selectors_nest(const dg_selectors *selectors, dg_term outer, dg_term inner,
                       dg_term property);

/* Whether anything can have this value of the selector's property. */
bool dg_selector_admits(const dg_selector *selector, const char *value);

#endif
