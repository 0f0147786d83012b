/* One call to the served API, which all of this folder works on. It lives in its exchange's arena
 * or, while it is being recovered, in an errand's. A node of the API is its id, as a string. */
#ifndef DG_REVERSE_CALL_H
#define DG_REVERSE_CALL_H

#include "enact/engine.h"
#include "http/exchange.h"
#include "occi/request.h"
#include "reverse/served.h"

enum {
    DG_ID_DIGITS = 17
};

typedef struct dg_served_call dg_served_call;

typedef struct dg_reverse {
    const dg_serving *serving;       /* NULL until it is needed */
    dg_error flaw;                   /* why it could not be loaded */
    dg_table users;                  /* by access key */
    dg_table names, names_by_source; /* of the entities that have been seen */
    dg_buffer source; /* the key in hand, of which a long list would otherwise keep thousands */
    struct event *upkeep;
    unsigned rounds; /* of that in a row which found intents */
    bool has_resealed;
} dg_reverse;

typedef struct {
    const char *name, *text;
    dg_term value;
    const dg_served_class *class; /* if it names a member */
    bool is_used;
} dg_served_input;

typedef struct {
    dg_term stand_in, node; /* the node is DG_NONE unless it has come to be */
} dg_birth;

/* Facts to store in, or take out of, one node's record. */
typedef struct {
    dg_triples facts;
    bool forgets;
} dg_keeping;

typedef enum {
    DG_CHANGE_WAITING,
    DG_CHANGE_RUNNING,
    DG_CHANGE_DONE,
    DG_CHANGE_FAILED
} dg_progress;

/* What one node of a call's goal needs: an order. */
typedef struct {
    dg_served_call *call;
    dg_term node;
    dg_term_list awaits;
    dg_progress progress;
    const dg_category *kind;
    dg_intent intent;
    const char *id; /* the entity's, once it has one */
} dg_change;

struct dg_served_call {
    dg_arena *arena;
    dg_exchange *exchange; /* NULL if it is being recovered */
    dg_engine *engine;
    const dg_serving *serving;
    dg_plugin_received received;
    const dg_served *served;
    const dg_served_slice *slice; /* its operation's, unless it names more than that lists */
    const dg_user *user;
    DG_VECTOR(dg_site *) sites; /* of the region; the first is the user's home there */
    bool is_pinned;             /* the region is one provider */
    DG_VECTOR(dg_served_input) inputs;
    const struct dg_selection *selection;
    const char *token; /* that marks a repeat, or NULL */
    bool is_dry;
    size_t least; /* how many of those that it makes must come to be */
    dg_terms *terms;
    dg_graph *world, *goal;
    dg_term_list made;
    DG_VECTOR(dg_birth) births; /* of the new nodes that are entities */
    DG_VECTOR(dg_keeping) keepings;
    dg_triples notes;

    /* Of a call that changes something. */
    const char *intent; /* its key */
    DG_VECTOR(dg_change) changes;
    size_t unanswered;
    dg_strings outlasting;   /* of a patient one: the operations that have answered, and go on */
    bool has_ordered;        /* and has been answered, so that only its last steps are left */
    const dg_error *failure; /* of some change */
    bool has_failed;         /* otherwise than by making fewer than it might */
    bool is_in_doubt;        /* some operation may yet go on, so the outcome is left to recovery */
    bool is_stale;           /* too much may have happened since for it to be undone */
};

typedef void dg_call_stage(dg_served_call *call);

dg_served_call *dg_call_new(dg_arena *arena, dg_engine *engine, const dg_serving *serving);

/* Those of its user in its region. False if there is none. */
bool dg_call_find_sites(dg_served_call *call);

/* Does `work` on the call's world, as a toil if that is large, and then `next`. */
void dg_call_toil(dg_served_call *call, void (*work)(void *call), void (*next)(void *call));

/* These end the call, and give false. A cause is one of the words of dg:fault. */
bool dg_call_refuse(dg_served_call *call, const char *code, int status, const char *message);
bool dg_call_fail(dg_served_call *call, const char *cause, const char *format, ...) DG_PRINTF(3, 4);
bool dg_call_fail_with(dg_served_call *call, const dg_error *error);

/* Ends it with the reply that its world gives. */
void dg_call_reply(dg_served_call *call);

static inline dg_term dg_call_string(const dg_served_call *call, const char *text)
{
    return dg_string(call->terms, dg_text_of(text));
}

/* A property's value as text, or NULL. */
const char *dg_call_text(const dg_served_call *call, const dg_graph *graph, dg_term node,
                         dg_term property);

/* The class whose prefix an id has, or NULL. */
const dg_served_class *dg_class_of_id(const dg_serving *serving, const char *id);

/* The node whose id is made from this text or, with NULL, at random. */
dg_term dg_call_node(const dg_served_call *call, const char *prefix, const char *text);

/* What stands for a new node once it is there; DG_NONE if it is not. Any other term is itself. */
dg_term dg_call_born(const dg_served_call *call, dg_term term);

/* NULL unless it is one of the region's. */
dg_site *dg_call_site(const dg_served_call *call, const char *provider);

#endif
