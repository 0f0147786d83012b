/* The store: the journal of operations and the overlay of entities, in SQLite. Writes are staged on
 * the event loop and committed in order, in groups, by a thread of the store's own. */
#ifndef DG_STORE_STORE_H
#define DG_STORE_STORE_H

#include "base/error.h"

#include <event2/event.h>

typedef struct dg_store dg_store;

typedef struct {
    const char *id, *provider, *user;
    const char *status;   /* running, undoing, done, undone or failed */
    const char *document; /* JSON */
} dg_operation_row;

/* What Dragoman knows of an entity and its provider does not. */
typedef struct {
    const char *kind, *id;       /* the key: an OCCI kind's term, and the id that clients use */
    const char *native_id;       /* the id formed from the provider's; NULL until it has made one */
    const char *owner, *message; /* each may be NULL */
    dg_pairs attributes;         /* names are unique */
} dg_entity_row;

typedef enum {
    DG_STORE_SERVE,   /* creates what is missing, and refuses a second gateway on one folder */
    DG_STORE_INSPECT, /* changes nothing on disk; a missing store is an empty one */
} dg_store_mode;

/* With no `folder` the store is in memory. */
dg_store *dg_store_open(struct event_base *loop, const char *folder, dg_store_mode mode,
                        dg_error *error);

/* Finishes the commits under way, without calling back. Accepts NULL. */
void dg_store_close(dg_store *store);

/* These block, and are for start-up. Rows are valid only during the visit. */
bool dg_store_each_entity(dg_store *store, void (*visit)(void *context, const dg_entity_row *),
                          void *context, dg_error *error);
/* Those running or undoing. */
bool dg_store_each_open_operation(dg_store *store,
                                  void (*visit)(void *context, const dg_operation_row *),
                                  void *context, dg_error *error);

/* These stage a copy for the next commit. A put replaces the row with the same key. */
void dg_store_put_operation(dg_store *store, const dg_operation_row *row);
void dg_store_put_entity(dg_store *store, const dg_entity_row *row);
void dg_store_drop_entity(dg_store *store, const char *kind, const char *id);

/* Writes what is staged, all or nothing. `done` runs later on the loop, with NULL once the writes
 * are durable or with a DG_UNAVAILABLE error. It may be NULL, and must not close the store. */
void dg_store_commit(dg_store *store, void (*done)(void *context, const dg_error *), void *context);

#endif
