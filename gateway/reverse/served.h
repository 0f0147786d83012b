/* What a mapping's folder serve/ says: its classes and its operations. docs/serving.md defines the
 * words. All of it is immutable once it is loaded. */
#ifndef DG_REVERSE_SERVED_H
#define DG_REVERSE_SERVED_H

#include "graph/sieve.h"
#include "reverse/form.h"

typedef struct {
    dg_term node;
    dg_term hub_class;       /* DG_NONE if its members are kept or deduced */
    const dg_category *kind; /* if they are entities */
    const char *prefix, *missing, *malformed;
    dg_strings named_by;
    dg_term_list needs;
    dg_term_list properties; /* the kind's plain values */
    bool is_apart;           /* a list that does not read the class goes without its records */
} dg_served_class;

/* A step or a guard. Variable 0 is ?x. */
typedef struct {
    dg_strings variables;
    dg_assignments inputs;
    dg_clauses when, effects, keeps, forgets, notes;
    const char *code, *message;
    dg_place place;
} dg_served_step;

typedef DG_VECTOR(dg_served_step) dg_served_steps;

typedef struct {
    const char *cause, *code;
    int status;
} dg_served_fault;

typedef DG_VECTOR(dg_served_fault) dg_served_faults;

/* What a list needs of the down rules, and of an entity's properties. */
typedef struct {
    const dg_ruleset *rules;
    dg_sieve properties;
    bool has_all_properties;
} dg_served_slice;

typedef struct {
    const char *name;
    dg_place place;
    const dg_signature *signature;
    dg_term lists, makes, on, aspect, digests;
    const char *key, *most, *least, *token, *generates; /* names of inputs, or NULL */
    const char *relies_on, *upsets;                     /* names of locks, or NULL */
    dg_term_list reads, may_lack;
    dg_strings required;
    dg_pairs defaults, filters, selects;
    dg_served_steps firsts, guards, steps, thens;
    dg_served_faults faults;
    bool changes, brokered, exclusive;
    bool keeps_last;              /* some dg:then keeps */
    bool patient;                 /* but only once the call's operations have ended */
    bool unseals;                 /* some step or guard reads a sealed value */
    const dg_served_slice *slice; /* of a list, or NULL */
    dg_form reply;
    dg_form *records; /* within the reply, or NULL */
    const char *filters_at;
} dg_served;

/* clang-format off */
#define DG_SERVING_WORDS(X) \
    X(call) X(result) X(pending) X(deleting) X(Site) X(letter) X(region) X(home) X(user) \
    X(number) X(now) X(fresh) X(alias) X(after) X(expires) X(nextToken) X(becomes) \
    X(siteOf) X(keptAt) X(ordered) \
    X(keyType) X(sha256) X(md5) X(sha1) X(publicKey) X(privateKey)
/* clang-format on */

typedef struct dg_serving {
    const dg_mapping *mapping;
    const dg_service *service; /* the served part of its description */
    const dg_terms *terms;
    const dg_graph *catalog;
    const dg_ruleset *up, *down;
    dg_rule_list up_rules, down_rules, catalog_rules; /* as they were written */
    DG_VECTOR(dg_served_class) classes;
    DG_VECTOR(dg_served) operations;
    dg_served_faults faults;
    dg_term_list many, sealed; /* properties of which several values are kept, and secret ones */
    /* The inputs that all operations share. */
    const char *filter_name, *filter_value, *page_size, *page_input, *page_token, *dry_run;
    dg_pairs longest, at_most; /* patterns of inputs, with their bytes and their number */
    dg_pairs implies; /* patterns of inputs, with a member beside them that is empty if left out */
    dg_strings distinct;            /* patterns of inputs whose values must differ */
    dg_served_steps guards;         /* of every change */
    dg_strings never_empty, secret; /* shell patterns of inputs */
    struct {
#define DG_DECLARE(name) dg_term name;
        DG_SERVING_WORDS(DG_DECLARE)
#undef DG_DECLARE
    } word;
} dg_serving;

const dg_serving *dg_serving_load(dg_arena *arena, const dg_mapping *mapping, dg_error *error);

/* Each gives NULL if there is none. */
dg_served *dg_serving_operation(const dg_serving *serving, const char *name);
dg_served_class *dg_serving_class(const dg_serving *serving, dg_term class);
const dg_served_class *dg_serving_class_for(const dg_serving *serving, dg_term hub_class);

/* For the loader. The first adds what one entry says to its operation. */
bool dg_served_read(const dg_sources *sources, dg_entry entry, dg_served *served);
bool dg_served_faults_read(dg_entry entry, dg_served_faults *faults, dg_error *error);

/* Makes the operation's reply from all of its entries, and checks its filters against that. */
bool dg_served_finish(const dg_sources *sources, dg_entry entry, dg_served *served);

#endif
