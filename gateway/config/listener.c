#include "config/listener.h"

#include "base/file.h"
#include "config/address.h"
#include "config/value.h"

typedef struct {
    dg_arena *arena;
    dg_listener_config *config;
    dg_error *error;
} reader;

static bool read_tls_file(reader *self, const dg_yaml *entry)
{
    dg_tls_config *tls = &self->config->tls;
    const char **path = dg_same(entry->key, "certificate") ? &tls->certificate
                        : dg_same(entry->key, "key")       ? &tls->key
                        : dg_same(entry->key, "client_ca") ? &tls->client_ca
                                                           : NULL;
    if (!path)
        return dg_fail_at(self->error, entry->place,
                          "unknown key '%s'; the keys here are certificate, key, client_ca",
                          entry->key);
    if (!dg_value_filled(self->arena, entry, path, self->error))
        return false;
    if (strstr(*path, "-----BEGIN")) /* an error about the path would quote the key */
        return dg_fail_at(self->error, entry->place, "%s takes a file's path, not its contents",
                          entry->key);
    *path = dg_path_beside(self->arena, entry->place.file, *path);
    return true;
}

static bool read_tls(reader *self, const dg_yaml *node)
{
    dg_listener_config *config = self->config;
    config->tls.place = node->place;
    config->tls_by_proxy = node->type == DG_YAML_SCALAR && dg_same(node->text, "proxy");
    if (node->type == DG_YAML_MAP)
        DG_EACH (entry, node->children)
            if (!read_tls_file(self, entry))
                return false;
    return config->tls_by_proxy || (config->tls.certificate && config->tls.key) ||
           dg_fail_at(self->error, node->place,
                      "tls must hold a certificate and a key, or be the word proxy");
}

static bool read_public_url(reader *self, const dg_yaml *node)
{
    const char *text = NULL;
    if (!dg_value_filled(self->arena, node, &text, self->error))
        return false;
    size_t size = strlen(text);
    const char *url = dg_copy_text(self->arena, (dg_text){text, size - (text[size - 1] == '/')});
    const char *host = dg_after(url, dg_after(url, "https") ? "https://" : "http://");
    dg_address address;
    if (!host || !dg_address_parse(host, &address))
        return dg_fail_at(self->error, node->place,
                          "public_url must be https://HOST or https://HOST:PORT, with no path");
    self->config->public_url = url;
    DG_PUSH(self->arena, self->config->hosts, dg_copy(self->arena, address.host));
    return true;
}

static bool add_proxy(reader *self, const char *text)
{
    dg_network network;
    if (!dg_network_parse(text, &network))
        return false;
    DG_PUSH(self->arena, self->config->proxies, network);
    return true;
}

static bool add_host(reader *self, const char *text)
{
    dg_address address;
    DG_PUSH(self->arena, self->config->hosts, text);
    return dg_address_parse(text, &address) && !address.port;
}

static bool read_list(reader *self, const dg_yaml *list, bool (*add)(reader *, const char *),
                      const char *items)
{
    if (list->type != DG_YAML_LIST)
        return dg_fail_at(self->error, list->place, "%s must be a list of %s", list->key, items);
    DG_EACH (item, list->children) {
        const char *text = NULL;
        if (!dg_value_filled(self->arena, item, &text, self->error))
            return false;
        if (!add(self, text))
            return dg_fail_at(self->error, item->place, "%s takes only %s", list->key, items);
    }
    return true;
}

bool dg_listener_config_read(dg_arena *arena, const dg_yaml *root, dg_listener_config *config,
                             dg_error *error)
{
    reader self = {arena, config, error};
    const dg_yaml *tls = dg_yaml_get(root, "tls"), *url = dg_yaml_get(root, "public_url"),
                  *proxies = dg_yaml_get(root, "proxies"), *hosts = dg_yaml_get(root, "hosts");
    return (!tls || read_tls(&self, tls)) && (!url || read_public_url(&self, url)) &&
           (!proxies || read_list(&self, proxies, add_proxy,
                                  "IP addresses and networks, such as [10.0.0.0/24]")) &&
           (!hosts || read_list(&self, hosts, add_host, "host names, without a port"));
}
