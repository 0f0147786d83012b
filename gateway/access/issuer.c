#include "access/issuer.h"

#include "access/source.h"
#include "base/clock.h"
#include "config/address.h"

#include <math.h>
#include <time.h>

enum {
    MOST_WAITING = 1024
};

/* Anybody can send a token that no key fits, so fetches for those are rationed. */
static const double FETCH_INTERVAL = 10, FETCHES_IN_A_ROW = 3;
/* For how long overdue keys serve while the issuer cannot be reached. */
static const double GRACE = 3600;

static const char *const HEADERS[] = {"Accept: application/json", NULL};

struct dg_issuer {
    dg_source source;
    const dg_issuer_config *settings;
    dg_arena *keys_arena, *fetch_arena; /* the latter only during a fetch */
    dg_signing_keys keys;
    double renew_at, usable_until, rationed_until; /* by dg_now() */
    bool failing;
    dg_attempts waiting;
    size_t waiting_count;
};

static void free_keys(void *object)
{
    dg_issuer *self = object;
    dg_arena_free(self->keys_arena);
}

dg_issuer *dg_issuer_open(dg_arena *arena, const dg_config *config,
                          const dg_issuer_config *settings, struct event_base *loop,
                          dg_error *error)
{
    dg_issuer *self = DG_NEW(arena, dg_issuer);
    self->settings = settings;
    STAILQ_INIT(&self->waiting);
    dg_arena_defer(arena, free_keys, self);
    return dg_source_open(&self->source, arena, config, &settings->source, loop, error) ? self
                                                                                        : NULL;
}

bool dg_issuer_is_named(const dg_issuer *issuer, const dg_jwt *jwt)
{
    return dg_same(dg_json_string(jwt->claims, "iss"), issuer->settings->source.url);
}

static bool verifies(const dg_issuer *self, const dg_jwt *jwt)
{
    return dg_now() < self->usable_until && dg_jwt_verify(jwt, &self->keys);
}

static void conclude(const dg_issuer *self, dg_attempt *attempt, const dg_jwt *jwt, bool verified)
{
    dg_arena *arena = attempt->exchange->arena;
    const dg_user *user = NULL;
    dg_error error;
    if (verified) {
        dg_strings groups = dg_jwt_list(arena, jwt, self->settings->groups_claim);
        user = dg_source_user(&self->source, arena, dg_json_string(jwt->claims, "sub"), &groups,
                              &error);
    } else if (self->failing) {
        dg_source_fail(&self->source, NULL, &error);
    } else {
        dg_fail(&error, DG_INVALID, "the token's signature fits none of its issuer's keys");
    }
    attempt->done(attempt, user, user ? NULL : &error);
}

static void end_fetch(dg_issuer *self, const char *trouble)
{
    double lifetime = self->settings->source.recheck_after;
    self->failing = trouble;
    self->renew_at = dg_now() + (trouble ? fmin(lifetime, FETCH_INTERVAL) : lifetime);
    if (trouble)
        dg_source_fail(&self->source, trouble, &(dg_error){0});
    else
        self->usable_until = self->renew_at + GRACE;

    dg_attempts waiting = STAILQ_HEAD_INITIALIZER(waiting);
    STAILQ_CONCAT(&waiting, &self->waiting);
    self->waiting_count = 0;
    dg_arena_free(self->fetch_arena);
    self->fetch_arena = NULL;
    for (dg_attempt *each; (each = dg_attempts_take(&waiting));) {
        const dg_jwt *jwt = dg_jwt_parse(each->exchange->arena, each->credential.value);
        conclude(self, each, jwt, verifies(self, jwt));
    }
}

static void on_keys(void *context, const dg_source_reply *reply)
{
    dg_issuer *self = context;
    if (!json_is_array(json_object_get(reply->body, "keys"))) {
        end_fetch(self, reply->body ? "its jwks_uri has no key set" : reply->trouble);
        return;
    }
    free_keys(self);
    self->keys_arena = dg_arena_new();
    self->keys = dg_signing_keys_read(self->keys_arena, reply->body);
    end_fetch(self, NULL);
}

static void on_discovered(void *context, const dg_source_reply *reply)
{
    dg_issuer *self = context;
    const char *own = self->settings->source.url, *keys = dg_json_string(reply->body, "jwks_uri");
    if (!reply->body)
        end_fetch(self, reply->trouble);
    else if (!dg_same(dg_json_string(reply->body, "issuer"), own))
        end_fetch(self, "its discovery document names another issuer");
    else if (!keys || !dg_url_is_protected(self->fetch_arena, keys) ||
             (dg_after(own, "https:") && !dg_after(keys, "https:")))
        end_fetch(self, "its jwks_uri is not an https:// address");
    else
        dg_source_get(&self->source, self->fetch_arena, keys, HEADERS, on_keys, self);
}

static void await_keys(dg_issuer *self, dg_attempt *attempt)
{
    STAILQ_INSERT_TAIL(&self->waiting, attempt, peers);
    self->waiting_count++;
    if (self->fetch_arena)
        return;
    self->fetch_arena = dg_arena_new();
    const char *url = self->settings->source.url;
    dg_source_get(&self->source, self->fetch_arena,
                  dg_concat(self->fetch_arena, url, url[strlen(url) - 1] == '/' ? "" : "/",
                            ".well-known/openid-configuration"),
                  HEADERS, on_discovered, self);
}

static bool take_ration(dg_issuer *self)
{
    double now = dg_now(), until = fmax(self->rationed_until, now) + FETCH_INTERVAL;
    if (until > now + FETCHES_IN_A_ROW * FETCH_INTERVAL)
        return false;
    self->rationed_until = until;
    return true;
}

void dg_issuer_check(dg_issuer *issuer, dg_attempt *attempt, const dg_jwt *jwt)
{
    dg_error error;
    if (!dg_jwt_check(jwt, issuer->settings, (double)time(NULL), &error)) {
        attempt->done(attempt, NULL, &error);
        return;
    }
    bool verified = verifies(issuer, jwt);
    bool waits = issuer->fetch_arena
                     ? !verified && issuer->waiting_count < MOST_WAITING
                     : dg_now() >= issuer->renew_at || (!verified && take_ration(issuer));
    if (waits)
        await_keys(issuer, attempt);
    else
        conclude(issuer, attempt, jwt, verified);
}
