/* The audit trail: one line of the log for each change that was asked for, as
 *   audit user="alice" action="create" target="/compute/aws_i-0abc" outcome="done" from="192.0.2.7"
 * and then the id of the request, if one caused it. */
#ifndef DG_CONFIG_AUDIT_H
#define DG_CONFIG_AUDIT_H

#include "config/user.h"

/* `outcome` is a status such as "done", then any cause after a colon. NULL is written as "". */
void dg_audit_change(const dg_user *user, const char *action, const char *target,
                     const char *outcome);

/* The same, but the line may wait for dg_log_flush(). */
void dg_audit_change_soon(const dg_user *user, const char *action, const char *target,
                          const char *outcome);

#endif
