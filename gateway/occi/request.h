/* A request for a change, checked against the hub and not yet tied to a provider. */
#ifndef DG_OCCI_REQUEST_H
#define DG_OCCI_REQUEST_H

#include "occi/value.h"

typedef enum {
    DG_CREATE,
    DG_UPDATE,
    DG_REPLACE, /* removes the labels that it omits, and may echo what is immutable, and links */
    DG_INVOKE,
    DG_DELETE,
} dg_intent;

typedef struct {
    const dg_category *kind;
    DG_VECTOR(dg_given) values; /* for DG_INVOKE, the action's parameters */
} dg_draft;

typedef struct {
    dg_intent intent;
    const char *id; /* the entity's; for a create, whatever the client made up, or NULL */
    dg_draft entity;
    DG_VECTOR(dg_draft) links; /* inline, with no source; for DG_REPLACE, ones that must be there */
    dg_strings templates;      /* type identifiers */
    dg_categories flags;       /* mixins that set a property */
    const dg_category *action;
    const char *provider; /* named by a mixin, or NULL */
    const char *path;     /* of a create: where its user wants it, or NULL */
} dg_request;

/* Completes a request whose intent, id, kind and action are set, copying into `arena` all that it
 * takes from the message. An action that creates something becomes that create. */
bool dg_request_fill(dg_arena *arena, const dg_hub *hub, const dg_occi_message *message,
                     dg_request *request, dg_error *error);

/* What is given for this property, or NULL. */
const dg_given *dg_draft_value(const dg_draft *draft, dg_term property);

/* Equal for requests that ask the same. It holds secrets. */
const char *dg_request_fingerprint(dg_arena *arena, const dg_request *request);

#endif
