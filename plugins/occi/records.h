/* Messages as the records that mappings/occi/occi.yaml describes. The caller owns each result. */
#ifndef DG_PEER_RECORDS_H
#define DG_PEER_RECORDS_H

#include "reading.h"

#define DG_PEER_STANDARD_SCHEMES "http://schemas.ogf.org/"

/* The term of an entity's kind, or NULL. */
const char *dg_peer_kind_in(const dg_occi_message *entity);

json_t *dg_peer_entity_record(const dg_peer_reply *reply, const dg_occi_message *entity,
                              const char *id);

json_t *dg_peer_model_record(dg_arena *arena, const dg_occi_message *model);

#endif
