/* The audit trail: one line of the log for each change that was asked for, as
 *   audit user="alice" action="create" target="/compute/aws_i-0abc" outcome="done"
 * Each value has quotes, backslashes, % and all but printable ASCII written %XX, and is cut if it
 * is long, so that nobody's text can forge a field or push one off the line. */
#ifndef DG_BASE_AUDIT_H
#define DG_BASE_AUDIT_H

/* `outcome` is a status such as "done", then any cause after a colon. NULL is written as "". */
void dg_audit(const char *user, const char *action, const char *target, const char *outcome);

#endif
