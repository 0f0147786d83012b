/* A round: all that the loop has asked of the database since the round before. It is one
 * transaction, then the reads. Whoever has the round owns its arena and the session.
 *
 * On a shared database transactions take turns, and each has the next revision. So they commit in
 * the order of their revisions, and what a gateway has not seen is all above one number. */
#ifndef DG_STORE_ROUND_H
#define DG_STORE_ROUND_H

#include "base/table.h"
#include "store/database.h"

enum {
    DG_MOST_VALUES = 9,
    DG_GATEWAY_ID_SIZE = 17
};

/* This gateway's standing with the database. */
typedef struct {
    dg_database *database;
    char gateway[DG_GATEWAY_ID_SIZE]; /* a new one for each lease; empty without one */
    long long written, seen;          /* revisions: its own newest, and the newest in memory */
    bool adrift;                      /* memory must be read anew */
    double pruned_at;
} dg_session;

/* A statement whose $1 is the gateway and $2 the revision. */
typedef struct {
    const char *name; /* of its row: only the newest write of a name is made */
    const char *sql;
    const char *values[DG_MOST_VALUES];
    /* For a record. */
    const char *shelf, *key, *document;
    bool provisional;   /* to be taken back, not tried again, if it fails */
    const char *before; /* the document to go back to */
} dg_write;

typedef struct dg_round dg_round;
typedef struct dg_job dg_job;

/* The first member of a larger struct, in the round's arena. */
struct dg_job {
    bool writes; /* so it runs in the transaction, after the writes */
    /* On the store's thread, perhaps twice. May be NULL. */
    void (*run)(dg_job *job, const dg_round *round, const dg_session *session);
    /* On the loop. */
    void (*finish)(dg_job *job, const dg_error *error);
    const dg_error *failure;
};

typedef struct {
    void (*done)(void *context);
    void *context;
} dg_reader;

/* The columns of a round's news. */
enum {
    DG_NEWS_SHELF,
    DG_NEWS_KEY,
    DG_NEWS_DOCUMENT,
    DG_NEWS_REVISION
};

struct dg_round {
    dg_arena *arena;
    DG_VECTOR(dg_write *) writes;
    dg_table writes_by_name;
    DG_VECTOR(dg_job *) jobs;
    DG_VECTOR(dg_reader) readers; /* the loop's, even while the round is away */
    const dg_error *refusal;      /* of a write, for the commit that follows it */
    bool transacts;
    double lease;

    /* How it went. */
    const char *revision;
    double began_at;  /* by dg_lease_clock() */
    dg_error failure; /* of the transaction */
    bool deposed;     /* which failed because the lease had been ended */
    dg_rows news;     /* others' changes to records */
    bool news_is_all; /* or rather all records */
    bool caught_up;
};

/* Seconds, including those for which the machine is suspended. */
double dg_lease_clock(void);

/* Makes or migrates the tables, and takes a lease. A failure stays in the database. */
void dg_session_join(dg_session *session, dg_arena *scratch, double lease);
void dg_session_leave(dg_session *session, double lease);

/* Fills in the round's news. A failure stays in the database. */
void dg_session_read_news(dg_session *session, dg_round *round);

void dg_round_run(dg_round *round, dg_session *session);

#endif
