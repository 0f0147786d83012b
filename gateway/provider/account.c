#include "provider/account.h"

static bool is_claimed(const dg_mapping *mapping, const char *name)
{
    DG_EACH (setting, mapping->settings)
        if (dg_same(setting->name, name))
            return true;
    return dg_plugin_claims(mapping->plugin, name);
}

static void close_channel(void *channel)
{
    dg_channel_close(channel);
}

dg_account *dg_account_open(dg_arena *arena, dg_transport *transport, const dg_mapping *mapping,
                            const dg_provider_config *config, dg_error *error)
{
    DG_EACH (setting, config->settings)
        if (!is_claimed(mapping, setting->name)) {
            dg_fail_at(error, setting->place, "%s has no setting '%s'", mapping->title,
                       setting->name);
            return NULL;
        }
    if (config->allowed_sizes.count && !mapping->has_sizes) {
        dg_fail_at(error, config->place, "%s has no named sizes for allowed_sizes to limit",
                   mapping->title);
        return NULL;
    }
    dg_channel *channel = dg_channel_open(transport, mapping->plugin, config, error);
    if (!channel)
        return NULL;
    dg_arena_defer(arena, close_channel, channel);
    dg_account *account = DG_NEW(arena, dg_account);
    *account = (dg_account){.name = config->name,
                            .config = config,
                            .mapping = mapping,
                            .loop = dg_transport_loop(transport),
                            .channel = channel,
                            .buckets = config->rate_limits ? dg_buckets_new(arena, &mapping->rates)
                                                           : NULL};
    return account;
}
