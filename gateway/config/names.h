/* What the names that operators choose may look like. */
#ifndef DG_CONFIG_NAMES_H
#define DG_CONFIG_NAMES_H

#include "base/error.h"

typedef struct {
    const char *noun, *characters, *described;
} dg_naming;

extern const dg_naming DG_PROVIDER_NAME, DG_IMAGE_NAME, DG_USER_NAME, DG_GROUP_NAME, DG_ISSUER_NAME;

bool dg_name_check(const char *name, const dg_naming *rule, dg_error *error);

/* Whether it looks like a certificate's subject in the form of RFC 2253. */
bool dg_subject_check(const char *subject, dg_error *error);

#endif
