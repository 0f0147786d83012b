/* Where a peer keeps each kind, as its model says.
 *
 * Of a URL that the peer gives, only the path counts, and only to tell a collection and an id.
 * Every request goes to the configured endpoint. */
#ifndef DG_PEER_DIRECTORY_H
#define DG_PEER_DIRECTORY_H

#include "base/error.h"

typedef struct {
    const char *kind; /* its term */
    const char *path; /* as the peer writes it, with both slashes */
} dg_peer_collection;

typedef struct {
    dg_arena *arena;
    DG_VECTOR(dg_peer_collection) collections;
} dg_peer_directory;

/* An entity's place. Its kind is NULL if that is in no collection. */
typedef struct {
    const char *kind, *id;
} dg_peer_place;

/* Fails for a location that could lead out of the endpoint. */
bool dg_peer_directory_add(dg_peer_directory *directory, const char *kind, const char *location,
                           dg_error *error);

/* NULL if the peer lacks the kind. */
const char *dg_peer_collection_of(const dg_peer_directory *directory, const char *kind);

dg_peer_place dg_peer_place_of(dg_arena *arena, const dg_peer_directory *directory,
                               const char *location);

/* The reverse; NULL if the peer lacks the kind. */
const char *dg_peer_path_to(dg_arena *arena, const dg_peer_directory *directory,
                            dg_peer_place place);

/* What to append to the endpoint for one of the peer's paths, which may repeat the endpoint's. */
const char *dg_peer_below(dg_arena *arena, const char *endpoint, const char *path);

#endif
