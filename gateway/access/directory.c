#include "access/directory.h"

#include "access/source.h"

static bool has_shared(const dg_user *user, const char *provider)
{
    return dg_strings_have(&user->providers, provider) &&
           !dg_strings_have(&user->own_providers, provider);
}

bool dg_directory_shares(const dg_directory *directory, const char *provider)
{
    return has_shared(directory->admin, provider);
}

static bool is_within_reach(const dg_directory *self, const dg_user *user)
{
    DG_EACH (provider, user->providers)
        if (has_shared(user, *provider) && !dg_directory_shares(self, *provider))
            return false;
    return true;
}

static bool any_gives(const dg_grants *grants, const char *provider)
{
    DG_EACH (grant, *grants)
        if (dg_strings_have(&grant->providers, provider))
            return true;
    return false;
}

static const dg_user *outsider(const dg_directory *self, const dg_source_config *source,
                               const char *name)
{
    dg_user *user = DG_NEW(self->arena, dg_user);
    user->name = dg_source_spelling(self->arena, name);
    DG_EACH (provider, self->config->shared_providers)
        if (any_gives(&source->users, *provider) || any_gives(&source->teams, *provider))
            DG_PUSH(self->arena, user->providers, *provider);
    return user;
}

bool dg_directory_find(const dg_directory *directory, const char *name, dg_person *person,
                       dg_error *error)
{
    const dg_config *config = directory->config;
    *person = (dg_person){0};
    if ((person->filed = dg_config_user(config, name)))
        person->user = &person->filed->user;
    else if ((person->source = dg_source_of(config, name)))
        person->user = outsider(directory, person->source, name);
    else if ((person->member = dg_roster_find(directory->store, directory->arena, name)))
        person->user = dg_added_rights(directory->arena, person->member, config);
    return (person->user && is_within_reach(directory, person->user)) ||
           dg_fail(error, DG_MISSING, "there is no user %s", name);
}

dg_strings dg_directory_names(const dg_directory *directory)
{
    dg_arena *arena = directory->arena;
    const dg_config *config = directory->config;
    dg_strings names = {0};
    const dg_strings members = dg_roster_members(directory->store, arena);
    const dg_strings disabled = dg_roster_disabled(directory->store, arena);
    DG_EACH (entry, config->users)
        DG_PUSH(arena, names, entry->user.name);
    DG_EACH (name, members)
        if (!dg_config_user(config, *name))
            DG_PUSH(arena, names, *name);
    DG_EACH (name, disabled)
        if (dg_source_of(config, *name))
            DG_PUSH(arena, names, *name);
    return names;
}
