/* The state of an operation, shared by the files of this folder. An operation has one thing under
 * way at a time: a look, a commit, a wave of calls or a wait. */
#ifndef DG_ENACT_WORK_H
#define DG_ENACT_WORK_H

#include "enact/operation.h"
#include "plan/planner.h"

typedef struct dg_operation dg_operation;

typedef enum {
    DG_AIMING, /* the goal is still made anew from each observation */
    DG_RUNNING,
    DG_UNDOING, /* or finishing, as far as it can, a delete that has no way back */
    DG_CLOSING,
} dg_phase;

typedef struct {
    const dg_category *kind;
    const char *id;
} dg_name;

typedef struct {
    dg_name of;
    bool shared;
} dg_lock;

typedef enum {
    DG_UNSENT,
    DG_AWAITED,   /* accepted, or a wait */
    DG_UNCERTAIN, /* its reply was lost */
    DG_LANDED,
} dg_flight_state;

/* A step of the present wave. */
typedef struct {
    dg_operation *operation;
    dg_step step;
    dg_flight_state state;
    dg_term stamp;          /* of what it creates */
    double since, deadline; /* of its present state */
    dg_error *doubt;        /* why it is uncertain */
    unsigned deed;          /* its place in the history */
    bool failed_already;    /* the signs of its failure were there before it, and have not gone */
    bool withdrawn;         /* at the last moment, so that it was not sent */
} dg_flight;

/* A line of an operation's history: a step or, without an action, a remark. */
typedef struct {
    const char *action;
    const char *text; /* the call with secrets left out, or what is waited for, or the remark */
    const char *state, *error;
    double at, took;
    bool is_call;
} dg_deed;

/* A value that a call given up for lost may yet bring about, and the one to put back if it does. */
typedef struct {
    dg_triple feared;
    dg_term proper;
} dg_guard;

/* What is left to an operation that has its outcome. See aftermath.h. */
typedef struct {
    const char *unsettled; /* what its undo has still to put right, or NULL */
    double due;            /* of its next round; 0 if it has none, or is in one */
    double watch_until;
    unsigned rounds;
    DG_VECTOR(dg_guard) guards;
    dg_term_list losses; /* of a failed delete: what is to go if its entity goes after all */
    dg_triples liens;
} dg_aftermath;

/* A resource whose absence from an observation is believed only once it has lasted. */
typedef struct {
    dg_term node;
    double patience;
    double missed_at; /* 0 while it is in sight */
} dg_expectation;

/* Attributes that only the overlay can hold: the entity's, or those of its inline link to `target`.
 */
typedef struct {
    const dg_category *kind;
    dg_term target;
    dg_pair attribute;
} dg_keepsake;

typedef struct {
    void (*answer)(void *context, const dg_answer *answer);
    void *context;
} dg_client;

struct dg_operation {
    TAILQ_ENTRY(dg_operation) peers;
    dg_arena *arena;
    dg_site *site;
    const dg_mapping *mapping;
    const dg_user *user;
    const dg_request *request;
    const char *id;
    const char *claim;     /* of its Idempotency-Key, until that has its result */
    const char *twin_key;  /* by which a repeated create finds it, or NULL */
    struct json_t *unread; /* after a resumption, its journalled graphs, until it has a catalog */
    dg_choice choice;
    dg_strings former_providers; /* that had no room for it */
    const char *tenant;          /* of its account when it began there, or NULL */
    const dg_catalog *catalog;
    dg_terms *terms;

    /* Where the loop stands. */
    dg_phase phase;
    unsigned setbacks; /* in a row; they lengthen the pause before the next look */
    double deadline;
    struct event *alarm; /* ends the present wait */
    dg_watch watch;
    double still_since; /* 0 unless a pause or a freeze has stopped its clock */
    bool dry_run;
    bool waiting;       /* nothing but the alarm or the watch is pending */
    bool stalled;       /* on something that may last, so that a stopping gateway need not wait */
    bool leaving;       /* it only awaits its last commit */
    bool found_message; /* its entity had one when it arrived */
    bool spares_auxiliaries; /* by its newest plan */
    bool found_no_room;      /* its provider took its entity on, and then could not place it */
    bool touched;            /* some call was or may have been carried out */

    /* Who waits for it. */
    DG_VECTOR(dg_client) clients; /* not yet answered */
    bool awaited;                 /* by a repeat of its request, somewhere */
    bool overdue, acknowledged;
    bool answering; /* it awaits the commit of its acknowledgement */

    /* Whom it waits for. */
    bool holds_locks;
    bool looked_while_blocked; /* so another operation could still change what it saw */
    DG_VECTOR(dg_lock) locks, former_locks; /* the latter are wanted again before it next acts */
    struct dg_ticket *ticket;               /* its place in the queues for its locks */

    /* What it has been told. */
    const char *abandoner; /* the administrator who has given it up */
    bool paused, cancelled, superseded, overtaken;
    bool deposed; /* it is another gateway's now */

    /* How the journal has it. */
    bool accepted;       /* found valid, and given to the journal */
    bool durable;        /* and written there */
    bool has_news;       /* since it was last journalled, it has made something */
    bool suspect;        /* its row may be out of date, so it may look but not act */
    const char *held;    /* why it waits for an administrator, or NULL */
    const char *outcome; /* NULL until it has one */
    dg_aftermath aftermath;

    /* What it is after. */
    dg_term subject;
    const char *entity_id; /* NULL until a new entity has one */
    dg_goal goal;
    DG_VECTOR(dg_keepsake) keepsakes;
    DG_VECTOR(dg_name) doomed; /* entities whose notes go once a delete succeeds */

    /* What it sees. */
    dg_queries footprint; /* all that its plans have rested on */
    size_t queries_seen;  /* how many of those the newest observation answers */
    dg_arena *sight_arena, *next_arena;
    dg_graph *sight, *next_sight;
    DG_VECTOR(dg_expectation) expectations;

    /* What it is doing. */
    dg_arena *wave_arena;
    DG_VECTOR(dg_flight) flights;
    size_t calls_out;

    /* What it has done. */
    dg_moves tried, banned;
    DG_VECTOR(dg_deed) history;
    dg_triples before; /* the first value of each property that it changed */
    dg_term_list creations, destroyed;
    DG_VECTOR(dg_flight) strays; /* given up, though they may have made something */
    dg_triples doubts;           /* the effects of other calls that were given up */
    dg_triples repeated;         /* those among them that a further call has aimed at */
    dg_error failure;            /* the first; its cause is DG_OK until then */
    dg_buffer remains;           /* what an undo could not put right */
    dg_term_list leftovers;      /* the resources among that, which a later delete goes on with */
};

/* An operation that is among its site's, and has not begun. It takes over the arena, which holds
 * the rest. */
dg_operation *dg_operation_new(dg_arena *arena, dg_site *site, const char *id);

/* It must have nothing under way but a wait. Its locks are left as they are. */
void dg_operation_free(dg_operation *operation);

static inline dg_store *dg_store_of(const dg_operation *operation)
{
    return operation->site->engine->store;
}

/* The operation's goal and newest observation, for planning and for putting terms into words. */
static inline dg_world dg_world_of(const dg_operation *operation, dg_arena *arena)
{
    return (dg_world){.arena = arena,
                      .domain = operation->mapping->domain,
                      .goal = &operation->goal,
                      .observed = operation->sight,
                      .banned = operation->banned};
}

/* The newest observation, as the operation itself sees it. */
static inline dg_view dg_own_view(const dg_operation *operation)
{
    return dg_view_over(operation->sight_arena, operation->site, NULL, operation->sight);
}

/* As its user sees it. A delete hides nothing from itself, nor from what was accepted before it. */
static inline dg_view dg_users_view(const dg_operation *operation, dg_arena *arena)
{
    dg_view view = dg_view_over(arena, operation->site, operation->user, operation->sight);
    view.sees_deleting = operation->accepted;
    return view;
}

/* For when it takes up its work after a wait. */
static inline void dg_operation_warm(const dg_operation *operation)
{
    dg_arena_warm(operation->arena);
    dg_arena_warm(operation->wave_arena);
}

static inline bool dg_subject_is_shown(const dg_operation *operation)
{
    dg_view view = dg_own_view(operation);
    return operation->subject &&
           dg_view_shows(&view, operation->request->entity.kind, operation->subject);
}

/* Whether the newest observation has a record of the node, even as gone. */
static inline bool dg_is_seen(const dg_operation *operation, dg_term node)
{
    return dg_graph_has(operation->sight, node, RDF_TYPE, DG_NONE);
}

static inline bool dg_is_resource(const dg_operation *operation, dg_term node)
{
    return dg_kind_of(operation->terms, node) == DG_RESOURCE;
}

/* Ends the operation's wait, if it is waiting, on the loop's next turn. */
void dg_operation_wake(dg_operation *operation);

#endif
