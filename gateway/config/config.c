#include "config/config.h"

#include "base/file.h"
#include "base/table.h"
#include "config/address.h"
#include "config/value.h"

#include <ctype.h>

#define LOWER_ALNUM "abcdefghijklmnopqrstuvwxyz0123456789"

enum {
    MAX_PROVIDERS = 256
};

static const double SHORTEST_TIMEOUT = 0.001;
static const dg_config DEFAULTS = {
    .listen = "127.0.0.1:8787", .reply_within = 5, .finish_within = 1800};
static const dg_provider_config PROVIDER_DEFAULTS = {.rate_limits = true, .call_timeout = 30};

/* Lists of keys end with NULL. */
static const char *const TOP_KEYS[] = {
    "listen", "state", "reply_within", "finish_within", "users", "providers", NULL};
static const char *const USER_KEYS[] = {"token", "role", "providers", NULL};
static const char *const PROVIDER_KEYS[] = {
    "mapping", "images", "allowed_images", "allowed_sizes", "rate_limits", "call_timeout", NULL};

typedef struct {
    const char *noun, *characters, *described;
} naming;

static const naming PROVIDER_NAME = {"provider", LOWER_ALNUM "-", "a-z, 0-9 and -"};
static const naming IMAGE_NAME = {"image", LOWER_ALNUM "_-", "a-z, 0-9, _ and -"};
static const naming USER_NAME = {"user", LOWER_ALNUM "ABCDEFGHIJKLMNOPQRSTUVWXYZ._@-",
                                 "A-Z, a-z, 0-9, ., _, @ and -"};

typedef struct {
    dg_arena *arena;
    dg_config *config;
    dg_error *error;
    dg_table token_owners;
    dg_table setting_names; /* of the provider in hand */
} reader;

static bool check_name(reader *self, const dg_yaml *node, const naming *rule)
{
    return (isalnum((unsigned char)*node->key) &&
            !node->key[strspn(node->key, rule->characters)]) ||
           dg_fail_at(self->error, node->place,
                      "bad %s name '%s': use %s, starting with a letter or digit", rule->noun,
                      node->key, rule->described);
}

/* A key with nothing under it counts as an empty map. */
static bool check_map(reader *self, const dg_yaml *node)
{
    return node->type == DG_YAML_MAP || node->type == DG_YAML_NULL ||
           dg_fail_at(self->error, node->place, "%s must hold 'key: value' entries", node->key);
}

static bool is_among(const char *key, const char *const *keys)
{
    while (*keys && !dg_same(*keys, key))
        keys++;
    return *keys;
}

static bool check_keys(reader *self, const dg_yaml *map, const char *const *keys)
{
    if (!check_map(self, map))
        return false;
    DG_EACH (entry, map->children) {
        if (is_among(entry->key, keys))
            continue;
        dg_buffer known = {.arena = self->arena};
        for (const char *const *key = keys; *key; key++)
            dg_appendf(&known, "%s%s", key == keys ? "" : ", ", *key);
        return dg_fail_at(self->error, entry->place, "unknown key '%s'; the keys here are %s",
                          entry->key, dg_buffer_string(&known));
    }
    return true;
}

static const dg_yaml *require(reader *self, const dg_yaml *map, const char *key)
{
    const dg_yaml *entry = dg_yaml_get(map, key);
    if (!entry)
        dg_fail_at(self->error, map->place, "%s lacks the key '%s'", map->key, key);
    return entry;
}

static bool read_mapping(reader *self, const dg_yaml *node, dg_setting *mapping)
{
    *mapping = (dg_setting){.name = node->key, .place = node->place};
    if (!dg_value_filled(self->arena, node, &mapping->value, self->error))
        return false;
    if (strchr(mapping->value, '/'))
        mapping->value = dg_path_beside(self->arena, node->place.file, mapping->value);
    return true;
}

static bool read_images(reader *self, const dg_yaml *node, dg_settings *images)
{
    if (!node)
        return true;
    if (!check_map(self, node))
        return false;
    DG_EACH (entry, node->children) {
        dg_setting image = {.name = entry->key, .place = entry->place};
        if (!check_name(self, entry, &IMAGE_NAME) ||
            !dg_value_filled(self->arena, entry, &image.value, self->error))
            return false;
        DG_PUSH(self->arena, *images, image);
    }
    return true;
}

static bool read_setting(reader *self, const dg_yaml *node, const char *name, dg_settings *settings)
{
    if (node->type == DG_YAML_MAP && !dg_value_is_reference(node)) {
        DG_EACH (entry, node->children) {
            const char *joined = dg_format(self->arena, "%s.%s", name, entry->key);
            if (!read_setting(self, entry, joined, settings))
                return false;
        }
        return true;
    }
    if (dg_table_get(&self->setting_names, name))
        return dg_fail_at(self->error, node->place, "duplicate key '%s'", name);
    dg_table_put(&self->setting_names, name, self);
    dg_setting setting = {.name = name, .place = node->place};
    if (!dg_value_text(self->arena, node, &setting.value, self->error))
        return false;
    DG_PUSH(self->arena, *settings, setting);
    return true;
}

static bool read_patterns(reader *self, const dg_yaml *list, dg_strings *patterns)
{
    if (!list)
        return true;
    if (list->type != DG_YAML_LIST || !list->children.count)
        return dg_fail_at(self->error, list->place,
                          "%s must list at least one pattern, as in [t3-*]", list->key);
    DG_EACH (item, list->children) {
        if (item->type != DG_YAML_SCALAR)
            return dg_fail_at(self->error, item->place, "expected a pattern");
        DG_PUSH(self->arena, *patterns, item->text);
    }
    return true;
}

static bool read_provider(reader *self, const dg_yaml *node)
{
    if (self->config->providers.count == MAX_PROVIDERS)
        return dg_fail_at(self->error, node->place, "more than %d providers", MAX_PROVIDERS);
    if (!check_name(self, node, &PROVIDER_NAME) || !check_map(self, node))
        return false;
    dg_provider_config provider = PROVIDER_DEFAULTS;
    provider.name = node->key;
    provider.place = node->place;
    const dg_yaml *mapping = require(self, node, "mapping");
    if (!mapping || !read_mapping(self, mapping, &provider.mapping) ||
        !read_images(self, dg_yaml_get(node, "images"), &provider.images) ||
        !read_patterns(self, dg_yaml_get(node, "allowed_images"), &provider.allowed_images) ||
        !read_patterns(self, dg_yaml_get(node, "allowed_sizes"), &provider.allowed_sizes) ||
        !dg_value_flag(self->arena, dg_yaml_get(node, "rate_limits"), &provider.rate_limits,
                       self->error) ||
        !dg_value_seconds(self->arena, dg_yaml_get(node, "call_timeout"), SHORTEST_TIMEOUT,
                          &provider.call_timeout, self->error))
        return false;

    dg_table_clear(&self->setting_names, NULL);
    DG_EACH (entry, node->children)
        if (!is_among(entry->key, PROVIDER_KEYS) &&
            !read_setting(self, entry, entry->key, &provider.settings))
            return false;
    DG_PUSH(self->arena, self->config->providers, provider);
    return true;
}

static bool read_token(reader *self, const dg_yaml *node, dg_user *user)
{
    if (!dg_value_filled(self->arena, node, &user->token, self->error))
        return false;
    for (const char *each = user->token; *each; each++)
        if (!isgraph((unsigned char)*each))
            return dg_fail_at(self->error, node->place,
                              "token must be one line of printable ASCII, without spaces");
    const char *owner = dg_table_get(&self->token_owners, user->token);
    if (owner)
        return dg_fail_at(self->error, node->place, "%s has the same token as %s", user->name,
                          owner);
    dg_table_put(&self->token_owners, user->token, dg_copy(self->arena, user->name));
    return true;
}

static bool read_role(reader *self, const dg_yaml *node, dg_role *role)
{
    static const char *const NAMES[] = {
        [DG_ROLE_READ] = "read", [DG_ROLE_WRITE] = "write", [DG_ROLE_ADMIN] = "admin"};
    const char *name = NULL;
    if (!node)
        return true;
    if (!dg_value_text(self->arena, node, &name, self->error))
        return false;
    for (*role = DG_ROLE_READ; *role < DG_COUNT(NAMES); (*role)++)
        if (dg_same(name, NAMES[*role]))
            return true;
    return dg_fail_at(self->error, node->place, "role must be read, write or admin");
}

static bool mark_provider(reader *self, const dg_yaml *item, bool *chosen)
{
    if (item->type != DG_YAML_SCALAR)
        return dg_fail_at(self->error, item->place, "expected a provider's name");
    for (size_t i = 0; i < self->config->providers.count; i++)
        if (dg_same(self->config->providers.items[i].name, item->text)) {
            chosen[i] = true;
            return true;
        }
    return dg_fail_at(self->error, item->place, "unknown provider '%s'", item->text);
}

static bool read_allowed_providers(reader *self, const dg_yaml *list, dg_strings *names)
{
    bool chosen[MAX_PROVIDERS] = {false};
    if (list) {
        if (list->type != DG_YAML_LIST || !list->children.count)
            return dg_fail_at(self->error, list->place,
                              "providers must list at least one name, as in [aws, lab]");
        DG_EACH (item, list->children)
            if (!mark_provider(self, item, chosen))
                return false;
    }
    for (size_t i = 0; i < self->config->providers.count; i++)
        if (!list || chosen[i])
            DG_PUSH(self->arena, *names, self->config->providers.items[i].name);
    return true;
}

static bool read_user(reader *self, const dg_yaml *node)
{
    if (!check_name(self, node, &USER_NAME) || !check_keys(self, node, USER_KEYS))
        return false;
    dg_user user = {.name = node->key, .role = DG_ROLE_WRITE};
    const dg_yaml *token = require(self, node, "token");
    if (!token || !read_token(self, token, &user) ||
        !read_role(self, dg_yaml_get(node, "role"), &user.role) ||
        !read_allowed_providers(self, dg_yaml_get(node, "providers"), &user.providers))
        return false;
    DG_PUSH(self->arena, self->config->users, user);
    return true;
}

static bool read_section(reader *self, const dg_yaml *root, const char *key,
                         bool (*read_entry)(reader *, const dg_yaml *))
{
    const dg_yaml *section = require(self, root, key);
    if (!section || !check_map(self, section))
        return false;
    if (!section->children.count)
        return dg_fail_at(self->error, section->place, "%s needs at least one entry", key);
    DG_EACH (entry, section->children)
        if (!read_entry(self, entry))
            return false;
    return true;
}

static bool read_listen(reader *self, const dg_yaml *node)
{
    dg_address address;
    if (!dg_value_text(self->arena, node, &self->config->listen, self->error))
        return false;
    return !node || (dg_address_parse(self->config->listen, &address) && address.port) ||
           dg_fail_at(self->error, node->place,
                      "listen must be HOST:PORT, such as 127.0.0.1:8787 or \"[::1]:8787\"");
}

static bool read_state(reader *self, const dg_yaml *root)
{
    const dg_yaml *node = dg_yaml_get(root, "state");
    const char *folder = "state";
    if (!dg_value_filled(self->arena, node, &folder, self->error))
        return false;
    if (node && strstr(folder, "://"))
        return dg_fail_at(self->error, node->place,
                          "state must be a folder; a postgresql:// or other URL is not supported");
    self->config->state = dg_path_beside(self->arena, root->place.file, folder);
    return true;
}

static bool read_root(reader *self, const dg_yaml *root)
{
    return check_keys(self, root, TOP_KEYS) && read_listen(self, dg_yaml_get(root, "listen")) &&
           read_state(self, root) &&
           dg_value_seconds(self->arena, dg_yaml_get(root, "reply_within"), 0,
                            &self->config->reply_within, self->error) &&
           dg_value_seconds(self->arena, dg_yaml_get(root, "finish_within"), SHORTEST_TIMEOUT,
                            &self->config->finish_within, self->error) &&
           read_section(self, root, "providers", read_provider) &&
           read_section(self, root, "users", read_user);
}

dg_config *dg_config_read(dg_arena *arena, const char *path, dg_error *error)
{
    const dg_yaml *root = dg_yaml_read(arena, path, error);
    if (!root)
        return NULL;
    reader self = {.arena = arena, .config = DG_NEW(arena, dg_config), .error = error};
    *self.config = DEFAULTS;
    bool valid = read_root(&self, root);
    dg_table_clear(&self.token_owners, NULL);
    dg_table_clear(&self.setting_names, NULL);
    return valid ? self.config : NULL;
}

dg_config *dg_config_demo(dg_arena *arena)
{
    static const char *const NAMES[] = {"sandbox-a", "sandbox-b"};
    const dg_place place = {"the demo's configuration", 0};
    dg_config *config = DG_NEW(arena, dg_config);
    *config = DEFAULTS;
    config->open = true;
    dg_user user = {.name = "demo", .role = DG_ROLE_ADMIN};
    for (size_t i = 0; i < DG_COUNT(NAMES); i++) {
        dg_provider_config provider = PROVIDER_DEFAULTS;
        provider.name = NAMES[i];
        provider.place = place;
        provider.mapping = (dg_setting){"mapping", "sandbox", place};
        DG_PUSH(arena, provider.images, (dg_setting){"debian-12", "sandbox-linux", place});
        DG_PUSH(arena, config->providers, provider);
        DG_PUSH(arena, user.providers, provider.name);
    }
    DG_PUSH(arena, config->users, user);
    return config;
}
