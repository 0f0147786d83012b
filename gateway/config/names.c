#include "config/names.h"

#include <ctype.h>

#define LOWER_ALNUM "abcdefghijklmnopqrstuvwxyz0123456789"
#define TERM LOWER_ALNUM "-", "a-z, 0-9 and -"
#define LOGIN LOWER_ALNUM "ABCDEFGHIJKLMNOPQRSTUVWXYZ._@-", "A-Z, a-z, 0-9, ., _, @ and -"

enum {
    LONGEST_NAME = 128
};

const dg_naming DG_PROVIDER_NAME = {"provider", TERM};
const dg_naming DG_ISSUER_NAME = {"issuer", TERM};
const dg_naming DG_IMAGE_NAME = {"image", LOWER_ALNUM "_-", "a-z, 0-9, _ and -"};
const dg_naming DG_USER_NAME = {"user", LOGIN};
const dg_naming DG_GROUP_NAME = {"group", LOGIN};

bool dg_name_check(const char *name, const dg_naming *rule, dg_error *error)
{
    if (strlen(name) > LONGEST_NAME)
        return dg_fail(error, DG_INVALID, "a %s name has at most %d characters", rule->noun,
                       LONGEST_NAME);
    return (isalnum((unsigned char)*name) && !name[strspn(name, rule->characters)]) ||
           dg_fail(error, DG_INVALID, "bad %s name '%s': use %s, starting with a letter or digit",
                   rule->noun, name, rule->described);
}

bool dg_subject_check(const char *subject, dg_error *error)
{
    bool plain = true;
    for (const char *each = subject; *each; each++)
        plain &= !iscntrl((unsigned char)*each);
    return (plain && isalnum((unsigned char)*subject) && strchr(subject, '=') &&
            !dg_after(subject, "subject=") && !strstr(subject, " = ")) ||
           dg_fail(error, DG_INVALID,
                   "certificate must be a subject such as CN=Alice,O=Example: what follows "
                   "'subject=' in `openssl x509 -noout -subject -nameopt RFC2253`");
}
