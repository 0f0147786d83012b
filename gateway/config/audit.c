#include "config/audit.h"

#include "base/log.h"

void dg_audit_change_soon(const dg_user *user, const char *action, const char *target,
                          const char *outcome)
{
    dg_log_field fields[] = {{"user", .text = user->name},    {"action", .text = action},
                             {"target", .text = target},      {"outcome", .text = outcome},
                             {"from", .text = user->address}, {0}};
    for (dg_log_field *field = fields; field->name; field++)
        field->text = field->text ? field->text : "";
    dg_log_fields_soon("audit", user->request, fields);
}

void dg_audit_change(const dg_user *user, const char *action, const char *target,
                     const char *outcome)
{
    dg_audit_change_soon(user, action, target, outcome);
    dg_log_flush();
}
