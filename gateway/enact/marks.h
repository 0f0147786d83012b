/* Marks: what one user has put on an entity for their own use, and nobody else sees. They are kept
 * in the store's records, and each change is staged for the caller's next commit. */
#ifndef DG_ENACT_MARKS_H
#define DG_ENACT_MARKS_H

#include "enact/engine.h"

/* An entity, by the id that all users know it by. With no kind it is none. */
typedef struct {
    const dg_category *kind;
    const char *id;
} dg_handle;

typedef DG_VECTOR(dg_handle) dg_handles;

typedef struct {
    dg_handle of;
    const char *path;   /* where the user put it, or NULL. Its last segment is their id for it. */
    dg_strings tags;    /* type identifiers of the user's mixins */
    dg_strings digests; /* of the attributes that it was put there with */
} dg_marks;

typedef DG_VECTOR(dg_marks) dg_marks_list;

bool dg_handles_have(const dg_handles *handles, dg_handle handle);

/* False lets a caller spare itself the search. */
bool dg_anyone_marks(const dg_engine *engine);

dg_marks dg_marks_on(const dg_site *site, const dg_user *user, dg_handle entity, dg_arena *arena);

/* All that the user has marked, in the accounts that they have now. */
dg_marks_list dg_marks_of(const dg_engine *engine, const dg_user *user, dg_arena *arena);

/* What the user has at this path: their own choice, or /KIND/ and its last segment. */
dg_handle dg_marked_at(const dg_engine *engine, const dg_user *user, const char *path,
                       dg_arena *arena);

/* Replaces the user's marks on that entity. */
void dg_marks_put(const dg_site *site, const dg_user *user, const dg_marks *marks);

/* Gives a new entity the path that its user chose. Accepts NULL for none. */
void dg_marks_place(const dg_site *site, const dg_user *user, dg_handle entity, const char *path);

/* Takes everybody's marks along with an entity that goes to another site. */
void dg_marks_move(const dg_site *from, const dg_site *to, dg_handle entity);

/* Drops everybody's marks on an entity that has gone. */
void dg_marks_drop(const dg_site *site, dg_handle entity);

typedef bool dg_presence(const void *context, dg_handle entity);

/* For whoever has read a provider's whole list of a kind. Notes which marked entities it lacks, and
 * drops the marks of those that went a week ago, behind the gateway's back. This one commits. */
void dg_marks_review(const dg_site *site, const dg_category *kind, dg_presence *is_there,
                     const void *context, dg_arena *arena);

#endif
