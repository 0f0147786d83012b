#include "config/reader.h"

#include "config/address.h"

static const char *const KEYSTONE_KEYS[] = {"url",   "ca",       "challenge", "recheck_after",
                                            "users", "projects", NULL};
static const char *const ISSUER_KEYS[] = {"issuer",       "audience", "algorithms",
                                          "groups_claim", "ca",       "recheck_after",
                                          "users",        "groups",   NULL};
static const char *const GRANT_KEYS[] = {"role", "providers", "groups", NULL};

/* Only these have public keys: with any other, whoever can verify a token can forge one. */
static const char *const ALGORITHMS[] = {"RS256", "RS384", "RS512", "PS256", "PS384",
                                         "PS512", "ES256", "ES384", "ES512", NULL};

static const double KEYSTONE_RECHECK = 60, ISSUER_RECHECK = 600;

static bool read_url(dg_config_reader *self, const dg_yaml *map, const char *key, const char **url)
{
    const dg_yaml *node = dg_require(self, map, key);
    return node && dg_value_filled(self->arena, node, url, self->error) &&
           ((dg_url_is_protected(self->arena, *url) && !strpbrk(*url, "?#'\"")) ||
            dg_fail_at(self->error, node->place,
                       "%s must be an https:// address, or an http:// one on loopback", key));
}

static bool read_grants(dg_config_reader *self, const dg_yaml *map, dg_grants *grants)
{
    if (!map)
        return true;
    if (!dg_check_map(self, map))
        return false;
    DG_EACH (entry, map->children) {
        dg_user grant = {.name = entry->key};
        if (!dg_check_keys(self, entry, GRANT_KEYS) || !dg_require(self, entry, "role") ||
            !dg_read_rights(self, entry, &grant))
            return false;
        DG_PUSH(self->arena, *grants, grant);
    }
    return true;
}

static bool read_source(dg_config_reader *self, const dg_yaml *node, const char *url_key,
                        const char *teams_key, dg_source_config *source)
{
    source->name = node->key;
    return read_url(self, node, url_key, &source->url) &&
           dg_read_path(self, node, "ca", &source->ca) &&
           dg_read_seconds(self, node, "recheck_after", DG_SHORTEST_TIMEOUT,
                           &source->recheck_after) &&
           read_grants(self, dg_yaml_get(node, "users"), &source->users) &&
           read_grants(self, dg_yaml_get(node, teams_key), &source->teams) &&
           (source->users.count || source->teams.count ||
            dg_fail_at(self->error, node->place, "%s must list the users or %s that may sign in",
                       node->key, teams_key));
}

bool dg_read_keystone(dg_config_reader *self, const dg_yaml *node)
{
    if (!node)
        return true;
    dg_keystone_config *keystone = DG_NEW(self->arena, dg_keystone_config);
    *keystone = (dg_keystone_config){.source.recheck_after = KEYSTONE_RECHECK, .challenge = true};
    self->config->keystone = keystone;
    return dg_check_keys(self, node, KEYSTONE_KEYS) &&
           dg_read_flag(self, node, "challenge", &keystone->challenge) &&
           read_source(self, node, "url", "projects", &keystone->source);
}

static bool read_algorithms(dg_config_reader *self, const dg_yaml *list, dg_strings *algorithms)
{
    if (!list) {
        DG_PUSH(self->arena, *algorithms, "RS256");
        DG_PUSH(self->arena, *algorithms, "ES256");
        return true;
    }
    if (!dg_read_list(self, list, "RS256, ES256", algorithms))
        return false;
    DG_EACH (name, *algorithms)
        if (!dg_is_among(*name, ALGORITHMS))
            return dg_fail_at(self->error, list->place,
                              "the algorithm '%s' is not one of RS, PS or ES with 256, 384 or 512",
                              *name);
    return true;
}

bool dg_read_issuer(dg_config_reader *self, const dg_yaml *node)
{
    dg_issuer_config issuer = {.source.recheck_after = ISSUER_RECHECK, .groups_claim = "groups"};
    if (dg_same(node->key, "keystone"))
        return dg_fail_at(self->error, node->place,
                          "the name keystone is kept for Keystone's users");
    if (!dg_check_name(self, node->key, node->place, &DG_ISSUER_NAME) ||
        !dg_check_keys(self, node, ISSUER_KEYS) ||
        !read_source(self, node, "issuer", "groups", &issuer.source) ||
        !dg_require(self, node, "audience") ||
        !dg_read_text(self, node, "audience", &issuer.audience) ||
        !dg_read_text(self, node, "groups_claim", &issuer.groups_claim) ||
        !read_algorithms(self, dg_yaml_get(node, "algorithms"), &issuer.algorithms))
        return false;
    DG_EACH (other, self->config->issuers)
        if (dg_same(other->source.url, issuer.source.url))
            return dg_fail_at(self->error, node->place, "%s has the same issuer as %s", node->key,
                              other->source.name);
    DG_PUSH(self->arena, self->config->issuers, issuer);
    return true;
}
