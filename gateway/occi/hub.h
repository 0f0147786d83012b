/* The hub: the kinds, mixins and actions of ontologies/occi.ttl. It is immutable, and its terms are
 * the first of every mapping's. */
#ifndef DG_OCCI_HUB_H
#define DG_OCCI_HUB_H

#include "base/error.h"
#include "graph/graph.h"
#include "occi/message.h"

/* Schemes of the mixins that Dragoman makes up: providers, and their templates. */
#define DG_SCHEME_PREFIX "urn:dragoman:"
#define DG_PROVIDER_SCHEME DG_SCHEME_PREFIX "provider#"

typedef enum {
    DG_STRING_VALUE,
    DG_INTEGER_VALUE,
    DG_REAL_VALUE,
    DG_BASE64_VALUE,
    DG_DATA_VALUE,
    DG_REFERENCE_VALUE,
    DG_BOOLEAN_VALUE,
    DG_RULES_VALUE,
} dg_value_type;

typedef struct {
    const char *name;
    dg_term property;
    dg_value_type type;
    bool required, immutable, stored, secret;
    dg_strings choices;
} dg_attribute;

typedef struct dg_category dg_category;
typedef DG_VECTOR(const dg_category *) dg_categories;

struct dg_category {
    dg_term node;
    size_t index; /* in the hub's categories */
    const char *id;
    dg_occi_category rendered;
    const dg_category *parent;          /* of a mixin: the one that it depends on */
    DG_VECTOR(dg_attribute) attributes; /* its parents' included */

    /* Of a kind. Only one that can have entities has an initial state. */
    const char *initial_state;
    dg_categories mixins, actions;
    dg_categories links;          /* the kinds that have it as their source */
    const dg_category *source;    /* if it is a link */
    dg_categories targets;        /* of a link; the first unless it says otherwise */
    const dg_category *origin;    /* what one may be made from */
    const dg_category *listed_as; /* the mixin under which the catalog has each too */
    bool shared, boots;

    /* Of a mixin. */
    dg_term sets;      /* a property that it makes true */
    dg_term chosen_by; /* if templates depend on it: the property that names one */
    dg_term_list overrides;
    dg_triples presets; /* if it is a template of the hub's own: its values. It sets its node. */

    /* Of an action. */
    dg_term_list from;
    dg_term to;
    const dg_category *creates; /* a kind; the entity acted on is then its origin */
};

typedef struct {
    const dg_terms *terms;
    dg_categories categories;
} dg_hub;

const dg_hub *dg_hub_read(dg_arena *arena, dg_error *error);

/* The reverse of dg_type_id, for a mixin. The identifier has a #. */
dg_occi_category dg_mixin_named(dg_arena *arena, const char *type_id);

/* NULL if there is none. */
const dg_category *dg_hub_find(const dg_hub *hub, const char *type_id);
const dg_category *dg_hub_kind(const dg_hub *hub, dg_text term);

bool dg_categories_have(const dg_categories *list, const dg_category *category);

/* Whether the category is that one, or descends from it. */
bool dg_category_is(const dg_category *category, const dg_category *ancestor);

/* The action of a kind, or NULL. */
const dg_category *dg_action_named(const dg_category *kind, const char *term);

/* The attribute of a category or of one of its mixins, or NULL. */
const dg_attribute *dg_attribute_named(const dg_category *category, const char *name);

/* Whether the fact is in the hub's vocabulary rather than a provider's. */
bool dg_is_hub_fact(const dg_terms *terms, dg_triple fact);

#endif
