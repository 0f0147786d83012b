/* Keeps two requests, on one gateway or on several, from making entities at one path. */
#ifndef DG_FRONT_PATH_CLAIMS_H
#define DG_FRONT_PATH_CLAIMS_H

#include "front/visit.h"

/* Claims the request's path and `usual_path`, which is /KIND/ID, until the visit is answered: by
 * then a new entity has both. Later it either calls `claimed`, or replies. A repeat with the same
 * Idempotency-Key is let through, to join the first's operation. */
void dg_claim_paths(dg_visit *visit, const char *usual_path,
                    void (*claimed)(dg_visit *visit, const char *usual_path));

#endif
