/* A view: the entities that one user sees in an observation, with the overlay laid over it. */
#ifndef DG_ENACT_VIEW_H
#define DG_ENACT_VIEW_H

#include "enact/marks.h"

enum {
    DG_LAGGING_LOOKS = 4
};

/* The name under which a note holds the term of its entity's preset. */
#define DG_NOTED_PRESET "preset"

typedef struct {
    dg_arena *arena;
    const dg_site *site;
    const dg_user *user; /* NULL sees everything */
    dg_graph *graph;
    bool sees_deleting;
    bool in_users_words; /* entities are dressed with the ids that the user chose */
} dg_view;

typedef struct {
    const dg_category *kind;
    dg_term node; /* DG_NONE if there is no such entity; a blank if only the overlay has it */
    const char *id;
} dg_entity;

typedef DG_VECTOR(dg_entity) dg_entities;

dg_view dg_view_over(dg_arena *arena, const dg_site *site, const dg_user *user,
                     const dg_graph *observed);

/* The same view, for a reply. Nothing in it has been dressed yet. */
static inline dg_view dg_view_in_users_words(dg_view view)
{
    view.in_users_words = true;
    return view;
}

/* Adds what must be read to see this entity, or with no `id` all of its kind. */
void dg_view_queries(const dg_site *site, const dg_category *kind, const char *id, dg_terms *terms,
                     dg_arena *arena, dg_queries *queries);

dg_entities dg_view_list(const dg_view *view, const dg_category *kind);
dg_entity dg_view_find(const dg_view *view, const dg_category *kind, const char *id);

/* Whether the observation has no trace of an entity so new that the provider may be lagging. That
 * is worth DG_LAGGING_LOOKS more looks. */
bool dg_view_lags(const dg_view *view, const dg_category *kind, const char *id);

/* The links that start at an entity of the view. A user sees none that leads to what is another's.
 */
dg_entities dg_view_links(const dg_view *view, dg_entity source);
/* With those. */
dg_entities dg_view_all_links(const dg_view *view, dg_entity source);

/* Whether the provider shows this node as an entity of this kind. */
bool dg_view_shows(const dg_view *view, const dg_category *kind, dg_term node);

/* The id that the provider's own ids make up; a link must be shown to have one. */
const char *dg_view_native_id(const dg_view *view, const dg_category *kind, dg_term node);

/* The id that clients use, which is that or an alias. */
const char *dg_view_id(const dg_view *view, const dg_category *kind, dg_term node);

/* These are for a view that has a user. The second gives `id` unless the user chose another. */
dg_marks dg_view_marks(const dg_view *view, const dg_category *kind, const char *id);
const char *dg_view_id_for_user(const dg_view *view, const dg_category *kind, const char *id);

/* Adds to the view's graph all that it takes to describe the entity and its links, once. */
void dg_view_dress(const dg_view *view, dg_entity entity);

/* False for images where the configuration allows only some. Accepts NULL. */
bool dg_may_create(const dg_site *site, const dg_category *kind);

/* A template that a user made through the gateway is that user's alone. */
bool dg_may_use_template(const dg_site *site, const dg_user *user, dg_arena *arena,
                         const dg_catalog *catalog, const dg_template *template);

#endif
