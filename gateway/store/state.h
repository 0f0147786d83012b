/* The store on the loop's side, shared by the files of this folder. */
#ifndef DG_STORE_STATE_H
#define DG_STORE_STATE_H

#include "store/operations.h"
#include "store/worker.h"

struct dg_store {
    dg_arena *arena;
    struct event_base *loop;
    bool shared;
    dg_session session;
    dg_worker *worker;

    dg_round *next, *away; /* either may be NULL */
    struct event *starter; /* sends off the next round */
    struct event *hurry;   /* the same, before all else that is due */
    struct event *impatience;
    dg_error trouble; /* why the last transaction failed, if it did */
    bool stalled;     /* the database is not answering readers */
    bool unreadable;  /* the last search failed, which has been logged */
    bool closing;
    long long revision; /* of this gateway's newest commit */

    dg_table shelves;
    DG_VECTOR(struct dg_shelf *) shelf_list;

    dg_heir heir;
    struct event *heartbeat;
    double lease, safe_until; /* the latter by dg_lease_clock() */
    size_t ended[DG_ENDINGS];
    unsigned term;
    bool beating; /* a turn of the heartbeat is under way */
};

/* The next round, which will be sent off without more ado. */
dg_round *dg_store_next_round(dg_store *store);

/* Copies the write, whose `sql` and `shelf` must outlast the store, into the next round. */
void dg_store_stage(dg_store *store, const dg_write *write);

/* The next round's write of that name, or NULL. */
dg_write *dg_store_staged(const dg_store *store, const char *name);

/* A zeroed job of `size` bytes in the next round, beginning with `head`. */
void *dg_store_add_job(dg_store *store, size_t size, dg_job head);

/* Blocks until the jobs asked for are done, or a round fails. */
void dg_store_flush(dg_store *store);

/* In connect.c: opens the session and loads the records. */
bool dg_store_connect(dg_store *store, const char *state, dg_store_mode mode, dg_error *error);

/* In records.c: what becomes of memory after a round. */
void dg_records_take_back(dg_store *store, const dg_write *write);
void dg_records_take_news(dg_store *store, const dg_round *round);
void dg_records_free(dg_store *store);

#endif
