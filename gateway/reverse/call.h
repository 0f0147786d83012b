/* One call to the served API, which all of this folder works on. It lives in its exchange's arena.
 * A node of the API is its id, as a string. */
#ifndef DG_REVERSE_CALL_H
#define DG_REVERSE_CALL_H

#include "enact/engine.h"
#include "http/exchange.h"
#include "reverse/served.h"

typedef struct dg_served_call dg_served_call;

typedef struct dg_reverse {
    const dg_serving *serving;
    dg_table users;    /* by access key */
    dg_table entities; /* the OCCI ids of nodes that have been seen, which spare a list */
    TAILQ_HEAD(, dg_served_call) queued; /* under way or waiting, oldest first */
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

struct dg_served_call {
    dg_arena *arena;
    dg_exchange *exchange;
    dg_engine *engine;
    const dg_serving *serving;
    dg_plugin_received received;
    const dg_served *served;
    const dg_user *user;
    DG_VECTOR(dg_site *) sites; /* of the region; the first is the user's home there */
    bool is_pinned;             /* the region is one provider */
    DG_VECTOR(dg_served_input) inputs;
    const struct dg_selection *selection;
    bool is_dry;
    size_t least; /* how many of those that it makes must come to be */
    dg_terms *terms;
    dg_graph *world, *goal;
    dg_term_list made;
    DG_VECTOR(dg_birth) births; /* of the new nodes that are entities */
    DG_VECTOR(dg_keeping) keepings;
    dg_triples notes;
    const char *line; /* calls of one line take turns; or NULL */
    TAILQ_ENTRY(dg_served_call) queue;
    struct event *turn;
};

typedef void dg_call_stage(dg_served_call *call);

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
