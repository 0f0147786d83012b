/* Checks that are too slow to make for each request. Verdicts are remembered, attempts with one
 * credential share one check, and addresses that fail often wait behind those that do not. */
#ifndef DG_ACCESS_CHECKS_H
#define DG_ACCESS_CHECKS_H

#include "access/attempt.h"

typedef struct dg_checks dg_checks;
typedef struct dg_check dg_check;

/* Begins to check a credential, which lasts as long as `arena`: until the check has ended. That
 * must not happen before this returns. */
typedef void dg_checker(void *context, dg_check *check, dg_arena *arena,
                        const dg_credential *credential);

dg_checks *dg_checks_new(dg_arena *arena, size_t at_once, dg_checker *begin, void *context);

void dg_checks_submit(dg_checks *checks, dg_attempt *attempt);

/* These end a check. The user is copied, and remembered for that many seconds. */
void dg_check_pass(dg_check *check, const dg_user *user, double seconds);
void dg_check_fail(dg_check *check, const dg_error *error);

#endif
