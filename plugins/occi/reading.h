/* A peer's replies, in whichever rendering, as the documents of mappings/occi/occi.yaml.
 *
 * The codec is the front's, whose limits are those of one request. So a model or a list is given to
 * it piece by piece. Each function returns a document that lasts as long as the arena, or NULL
 * after filling the error. */
#ifndef DG_PEER_READING_H
#define DG_PEER_READING_H

#include "base/json.h"
#include "directory.h"
#include "occi/message.h"

typedef struct {
    dg_arena *arena;
    const dg_peer_directory *directory;
    const char *type; /* the reply's Content-Type, or "" */
    dg_text body;
    dg_error *error;
} dg_peer_reply;

/* Adds the kinds to `directory`. */
json_t *dg_peer_read_model(const dg_peer_reply *reply, dg_peer_directory *directory);

/* A member of which the reply has only the location, or not all the links, is `unread`. */
json_t *dg_peer_read_list(const dg_peer_reply *reply, const char *kind);

json_t *dg_peer_read_entity(const dg_peer_reply *reply, const char *id);

/* `location` is the header's value, or NULL. */
json_t *dg_peer_read_creation(const dg_peer_reply *reply, const char *kind, const char *location);

#endif
