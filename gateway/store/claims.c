/* Claims of idempotency keys. They are only on disk, under a digest of the key. */
#include "store/state.h"

#include <nettle/sha2.h>

static const char RELEASE_STILLBORN[] =
    "DELETE FROM claims WHERE key = $2 AND operation IS NOT NULL AND writer <> $1"
    " AND writer NOT IN (SELECT id FROM gateways)"
    " AND NOT EXISTS (SELECT 1 FROM operations WHERE id = operation)";
static const char CLAIM[] =
    "INSERT INTO claims VALUES ($2, $3, $1, $4, $5) ON CONFLICT DO NOTHING RETURNING key";
static const char RIVAL[] = "SELECT document FROM claims WHERE key = $2";
static const char RETRACT[] = "DELETE FROM claims WHERE key = $3 AND writer = $1 AND created = $4";
static const char PUT[] = "UPDATE claims SET document = $4, operation = NULL WHERE key = $3";
static const char DROP[] = "DELETE FROM claims WHERE key = $3";

typedef struct {
    dg_job job;
    dg_store *store;
    const char *digest, *operation, *document;
    const char *won_at, *earlier;
    void (*done)(void *context, const char *earlier, const dg_error *error);
    void *context;
} claim;

static const char *digest_of(dg_arena *arena, const char *key)
{
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    sha256_update(&hash, strlen(key), (const uint8_t *)key);
    sha256_digest(&hash, sizeof digest, digest);
    return dg_base64(arena, (dg_text){(const char *)digest, sizeof digest});
}

static void run_claim(dg_job *job, const dg_round *round, const dg_session *session)
{
    claim *self = (claim *)job;
    dg_database *database = session->database;
    const char *now = dg_sql_time_ago(round->arena, 0);
    const char *const *values =
        DG_VALUES(session->gateway, self->digest, now, self->operation, self->document);
    dg_sql(database, RELEASE_STILLBORN, values);
    self->won_at = dg_sql_value(database, round->arena, CLAIM, values) ? now : NULL;
    self->earlier = self->won_at ? NULL : dg_sql_value(database, round->arena, RIVAL, values);
}

static void report_claim(dg_job *job, const dg_error *error)
{
    const claim *self = (claim *)job;
    /* It may have been committed all the same, and nothing will come of it. */
    if (error && self->won_at)
        dg_store_stage(self->store,
                       &(dg_write){.name = dg_concat(dg_store_next_round(self->store)->arena,
                                                     self->digest, " ", self->won_at),
                                   .sql = RETRACT,
                                   .values = {[2] = self->digest, self->won_at}});
    self->done(self->context, error ? NULL : self->earlier, error);
}

void dg_store_claim(dg_store *store, const char *key, const char *operation, const char *document,
                    void (*done)(void *context, const char *earlier, const dg_error *error),
                    void *context)
{
    dg_job head = {.writes = true, .run = run_claim, .finish = report_claim};
    claim *self = dg_store_add_job(store, sizeof *self, head);
    dg_arena *arena = store->next->arena;
    *self = (claim){.job = head,
                    .store = store,
                    .digest = digest_of(arena, key),
                    .operation = dg_copy(arena, operation),
                    .document = dg_copy(arena, document),
                    .done = done,
                    .context = context};
}

void dg_store_put_claim(dg_store *store, const char *key, const char *document)
{
    const char *digest = digest_of(dg_store_next_round(store)->arena, key);
    dg_store_stage(store, &(dg_write){.name = digest,
                                      .sql = document ? PUT : DROP,
                                      .values = {[2] = digest, document}});
}
