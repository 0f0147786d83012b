/* The users whom admins have added, and everyone who is disabled. They are records of the store, so
 * changes are staged for its next commit and all gateways on one database see them. Of a token only
 * the digest is kept. */
#ifndef DG_ACCESS_ROSTER_H
#define DG_ACCESS_ROSTER_H

#include "access/credential.h"
#include "config/config.h"
#include "store/store.h"

typedef struct {
    dg_user user; /* with the providers that were granted, some of which may have gone since */
    const char *token_digest;
    const char *certificate; /* a subject, or NULL */
} dg_added_user;

/* These give NULL if there is none. */
dg_added_user *dg_roster_find(dg_store *store, dg_arena *arena, const char *name);
/* `digest` is that of a token or of a certificate's subject. */
dg_added_user *dg_roster_holder(dg_store *store, dg_arena *arena, dg_credential_kind kind,
                                const dg_digest *digest);

/* The member's rights under this configuration. NULL if it has a user of that name: the file wins.
 */
dg_user *dg_added_rights(dg_arena *arena, const dg_added_user *member, const dg_config *config);

/* Adds or replaces. Credentials that the member had before, and has no more, stop working. */
void dg_roster_put(dg_store *store, const dg_added_user *member);

/* These take any user's name, whatever its source. */
bool dg_roster_is_disabled(dg_store *store, const char *name);
void dg_roster_set_disabled(dg_store *store, const char *name, bool disabled);

dg_strings dg_roster_members(dg_store *store, dg_arena *arena);
dg_strings dg_roster_disabled(dg_store *store, dg_arena *arena);

#endif
