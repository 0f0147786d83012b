#include "access/roster.h"

#include "base/json.h"
#include "store/records.h"

static const char MEMBERS[] = "users", DISABLED[] = "disabled-users";
/* By digest, each with its holder's name. */
static const char *const HOLDERS[] = {[DG_TOKEN] = "tokens", [DG_CERTIFICATE] = "certificates"};

dg_added_user *dg_roster_find(dg_store *store, dg_arena *arena, const char *name)
{
    const json_t *record = dg_records_get(store, MEMBERS, name);
    const dg_user *user = record ? dg_user_from_json(arena, record) : NULL;
    if (!user)
        return NULL;
    dg_added_user *member = DG_NEW(arena, dg_added_user);
    *member = (dg_added_user){*user, dg_copy(arena, dg_json_string(record, "token_sha256")),
                              dg_copy(arena, dg_json_string(record, "certificate"))};
    return member;
}

static const char *digest_held(dg_arena *arena, const dg_added_user *member,
                               dg_credential_kind kind)
{
    if (!member || kind == DG_TOKEN)
        return member ? member->token_digest : NULL;
    return member->certificate ? dg_copy(arena, dg_digest_of(member->certificate).text) : NULL;
}

dg_added_user *dg_roster_holder(dg_store *store, dg_arena *arena, dg_credential_kind kind,
                                const dg_digest *digest)
{
    const char *name = dg_json_string(dg_records_get(store, HOLDERS[kind], digest->text), "user");
    dg_added_user *member = name ? dg_roster_find(store, arena, name) : NULL;
    /* Two gateways that rotate one token at once leave two entries, of which one is stale. */
    return dg_same(digest_held(arena, member, kind), digest->text) ? member : NULL;
}

dg_user *dg_added_rights(dg_arena *arena, const dg_added_user *member, const dg_config *config)
{
    if (dg_config_user(config, member->user.name))
        return NULL;
    dg_user *user = dg_duplicate(arena, &member->user, sizeof *user);
    dg_error gone; /* a provider that has left the file is passed over */
    dg_config_grant(arena, config, &member->user.providers, user, &gone);
    return user;
}

void dg_roster_put(dg_store *store, const dg_added_user *member)
{
    static const dg_credential_kind KINDS[] = {DG_TOKEN, DG_CERTIFICATE};
    dg_arena *arena = dg_arena_new();
    const char *name = member->user.name;
    const dg_added_user *before = dg_roster_find(store, arena, name);
    for (size_t i = 0; i < DG_COUNT(KINDS); i++) {
        const char *old = digest_held(arena, before, KINDS[i]);
        const char *new = digest_held(arena, member, KINDS[i]);
        if (old && !dg_same(old, new))
            dg_records_drop(store, HOLDERS[KINDS[i]], old);
        if (new)
            dg_records_put(store, HOLDERS[KINDS[i]], new, json_pack("{ss}", "user", name));
    }
    json_t *record = dg_user_to_json(&member->user);
    json_object_update_new(record, json_pack("{ss ss*}", "token_sha256", member->token_digest,
                                             "certificate", member->certificate));
    dg_records_put(store, MEMBERS, name, record);
    dg_arena_free(arena);
}

bool dg_roster_is_disabled(dg_store *store, const char *name)
{
    return dg_records_get(store, DISABLED, name);
}

void dg_roster_set_disabled(dg_store *store, const char *name, bool disabled)
{
    if (disabled)
        dg_records_put(store, DISABLED, name, json_object());
    else
        dg_records_drop(store, DISABLED, name);
}

typedef struct {
    dg_arena *arena;
    dg_strings names;
} collection;

static void collect(void *context, const char *key, json_t *record)
{
    (void)record;
    collection *self = context;
    DG_PUSH(self->arena, self->names, dg_copy(self->arena, key));
}

static dg_strings names_on(dg_store *store, dg_arena *arena, const char *shelf)
{
    collection self = {.arena = arena};
    dg_records_each(store, shelf, collect, &self);
    return self.names;
}

dg_strings dg_roster_members(dg_store *store, dg_arena *arena)
{
    return names_on(store, arena, MEMBERS);
}

dg_strings dg_roster_disabled(dg_store *store, dg_arena *arena)
{
    return names_on(store, arena, DISABLED);
}
