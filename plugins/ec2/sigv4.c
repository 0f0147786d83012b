#include "ec2/sigv4.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <string.h>

#define ALGORITHM "AWS4-HMAC-SHA256"
#define TERMINATOR "aws4_request"

typedef struct {
    unsigned char bytes[SHA256_DIGEST_LENGTH];
} digest;

typedef struct {
    char text[2 * SHA256_DIGEST_LENGTH + 1];
} hex_digest;

static void to_hex(const digest *sum, hex_digest *hex)
{
    static const char DIGITS[] = "0123456789abcdef";
    char *out = hex->text;
    for (size_t i = 0; i < sizeof sum->bytes; i++) {
        *out++ = DIGITS[sum->bytes[i] >> 4];
        *out++ = DIGITS[sum->bytes[i] & 0xFU];
    }
    *out = '\0';
}

static bool hash(dg_ec2_signer *signer, dg_plugin_bytes bytes, hex_digest *hex)
{
    digest sum;
    if (!EVP_DigestInit_ex2(signer->digest, NULL, NULL) ||
        !EVP_DigestUpdate(signer->digest, bytes.data, bytes.size) ||
        !EVP_DigestFinal_ex(signer->digest, sum.bytes, NULL))
        return false;
    to_hex(&sum, hex);
    return true;
}

static bool set_key(dg_ec2_signer *signer, const void *key, size_t size)
{
    return EVP_MAC_init(signer->mac, key, size, NULL);
}

/* The HMAC of the text under the key that was set last. */
static bool authenticate(dg_ec2_signer *signer, const char *text, digest *sum)
{
    return EVP_MAC_init(signer->mac, NULL, 0, NULL) &&
           EVP_MAC_update(signer->mac, (const unsigned char *)text, strlen(text)) &&
           EVP_MAC_final(signer->mac, sum->bytes, NULL, sizeof sum->bytes);
}

static bool derive_key(dg_ec2_context *context, dg_ec2_signer *signer, const dg_ec2_keys *keys,
                       const char *stamp)
{
    if (!memcmp(signer->date, stamp, DG_EC2_DATE_SIZE) &&
        !strcmp(signer->secret_key, keys->secret_key))
        return true;
    *signer->date = '\0';
    const char *seed = DG_EC2_FORMAT(context, "AWS4%s", keys->secret_key);
    const char *date = DG_EC2_FORMAT(context, "%.*s", DG_EC2_DATE_SIZE, stamp);
    const char *steps[] = {date, signer->region, signer->service, TERMINATOR, NULL};
    if (!set_key(signer, seed, strlen(seed)))
        return false;
    digest key;
    for (const char **step = steps; *step; step++)
        if (!authenticate(signer, *step, &key) || !set_key(signer, key.bytes, sizeof key.bytes))
            return false;
    memcpy(signer->date, stamp, DG_EC2_DATE_SIZE);
    memcpy(signer->secret_key, keys->secret_key, DG_EC2_KEY_SIZE);
    return true;
}

/* The headers as "name:value\n" lines, and their names as "name;name". */
static void list_headers(dg_ec2_context *context, dg_plugin_pairs headers, char **lines,
                         char **names)
{
    size_t room = 1;
    for (size_t i = 0; i < headers.count; i++)
        room += strlen(headers.items[i].name) + strlen(headers.items[i].value) + strlen(":\n");
    char *line = *lines = DG_EC2_ALLOC(context, room);
    char *name = *names = DG_EC2_ALLOC(context, room);
    for (size_t i = 0; i < headers.count; i++) {
        const dg_plugin_pair *header = &headers.items[i];
        line = stpcpy(stpcpy(stpcpy(stpcpy(line, header->name), ":"), header->value), "\n");
        name = stpcpy(stpcpy(name, i ? ";" : ""), header->name);
    }
}

static const char *authorization(dg_ec2_context *context, dg_ec2_signer *signer,
                                 const char *access_key, const dg_ec2_signable *request)
{
    hex_digest hex;
    if (!hash(signer, request->body, &hex))
        return NULL;
    char *lines = NULL, *names = NULL;
    list_headers(context, request->headers, &lines, &names);
    const char *canonical =
        DG_EC2_FORMAT(context, "POST\n%s\n\n%s\n%s\n%s", request->path, lines, names, hex.text);
    if (!hash(signer, (dg_plugin_bytes){canonical, strlen(canonical)}, &hex))
        return NULL;

    const char *scope = DG_EC2_FORMAT(context, "%.*s/%s/%s/" TERMINATOR, DG_EC2_DATE_SIZE,
                                      request->stamp, signer->region, signer->service);
    const char *text =
        DG_EC2_FORMAT(context, ALGORITHM "\n%s\n%s\n%s", request->stamp, scope, hex.text);
    digest signature;
    if (!authenticate(signer, text, &signature))
        return NULL;
    to_hex(&signature, &hex);
    return DG_EC2_FORMAT(context, ALGORITHM " Credential=%s/%s, SignedHeaders=%s, Signature=%s",
                         access_key, scope, names, hex.text);
}

const char *dg_ec2_sign(dg_ec2_context *context, dg_ec2_signer *signer, const dg_ec2_keys *keys,
                        const dg_ec2_signable *request)
{
    const char *value = derive_key(context, signer, keys, request->stamp)
                            ? authorization(context, signer, keys->access_key, request)
                            : NULL;
    if (!value)
        dg_ec2_refuse(context, "OpenSSL failed to sign the request");
    return value;
}

bool dg_ec2_signer_open(dg_ec2_context *context, dg_ec2_signer *signer, const char *region,
                        const char *service)
{
    EVP_MD *sha256 = EVP_MD_fetch(NULL, "SHA256", NULL);
    EVP_MAC *hmac = EVP_MAC_fetch(NULL, "HMAC", NULL);
    *signer = (dg_ec2_signer){
        .region = region,
        .service = service,
        .digest = EVP_MD_CTX_new(),
        .mac = hmac ? EVP_MAC_CTX_new(hmac) : NULL,
    };
    OSSL_PARAM choice[] = {OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, "SHA256", 0),
                           OSSL_PARAM_construct_end()};
    bool ready = signer->digest && signer->mac &&
                 EVP_DigestInit_ex2(signer->digest, sha256, NULL) &&
                 EVP_MAC_CTX_set_params(signer->mac, choice);
    EVP_MD_free(sha256);
    EVP_MAC_free(hmac);
    if (ready)
        return true;
    dg_ec2_signer_close(signer);
    return dg_ec2_refuse(context, "OpenSSL offers no HMAC-SHA256");
}

void dg_ec2_signer_close(dg_ec2_signer *signer)
{
    EVP_MD_CTX_free(signer->digest);
    EVP_MAC_CTX_free(signer->mac);
}
