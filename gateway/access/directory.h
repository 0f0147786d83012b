/* Users by name, whatever their source, as an admin may know of them. */
#ifndef DG_ACCESS_DIRECTORY_H
#define DG_ACCESS_DIRECTORY_H

#include "access/roster.h"

typedef struct {
    dg_arena *arena;
    const dg_config *config;
    dg_store *store;
    const dg_user *admin;
} dg_directory;

typedef struct {
    /* An outside user's rights come with each token: here they have every provider that their
     * source could give them. */
    const dg_user *user;
    const dg_user_config *filed; /* of these three, one is set */
    dg_added_user *member;
    const dg_source_config *source;
} dg_person;

/* Whether the admin has the provider's shared account. */
bool dg_directory_shares(const dg_directory *directory, const char *provider);

/* An admin knows only of those whose shared accounts they all have; or else they could learn of
 * another account, or reach it with someone's new token. DG_MISSING for anybody else. */
bool dg_directory_find(const dg_directory *directory, const char *name, dg_person *person,
                       dg_error *error);

/* The file's users, then those added, then disabled ones from outside. Some may be unknown to the
 * admin. */
dg_strings dg_directory_names(const dg_directory *directory);

#endif
