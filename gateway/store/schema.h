/* The tables: how they are made, migrated and kept within bounds. All of it runs inside the
 * caller's transaction. */
#ifndef DG_STORE_SCHEMA_H
#define DG_STORE_SCHEMA_H

#include "store/database.h"

/* Brings an empty database, or one of an older format, to DG_FORMAT. */
void dg_schema_update(dg_database *database, dg_arena *scratch);

/* If the database is a copy, or has gone back before the revision `seen`, marks its open operations
 * as restored and ends all leases. */
void dg_schema_notice_restore(dg_database *database, dg_arena *scratch, long long seen);

/* Deletes the ended operations, claims and traces of dropped records that have had their time. */
void dg_schema_prune(dg_database *database, dg_arena *scratch);

#endif
