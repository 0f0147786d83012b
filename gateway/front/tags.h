/* Tags: the mixins that a user has defined. Each user has their own, in the store's records. */
#ifndef DG_FRONT_TAGS_H
#define DG_FRONT_TAGS_H

#include "front/visit.h"

enum {
    DG_MOST_TAGS = 64
};

typedef DG_VECTOR(dg_occi_category) dg_tags;

dg_tags dg_tags_of(const dg_visit *visit);

/* By its type identifier, or NULL. */
const dg_occi_category *dg_tag_find(const dg_tags *tags, const char *id);

/* Stages these in place of all the user's, for the caller's commit. */
void dg_tags_put(const dg_visit *visit, const dg_tags *tags);

bool dg_tag_check_applies(const dg_occi_category *tag, const dg_category *kind, dg_error *error);

/* What the user has tagged so. Some may have gone since, behind the gateway's back. */
dg_handles dg_tagged(const dg_visit *visit, const char *id);

/* Puts a tag on an entity of one of the user's providers, or takes it off. */
void dg_tag_entity(dg_visit *visit, dg_handle entity, const char *id, bool tagged);

#endif
