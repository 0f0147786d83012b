#include "http/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

/* For TLS 1.2; all of 1.3's are forward secret and authenticated. */
static const char CIPHERS[] = "ECDHE+AESGCM:ECDHE+CHACHA20";

static void free_tls(void *tls)
{
    SSL_CTX_free(tls);
}

/* OpenSSL would ask the terminal, and the loop would wait. */
static int refuse_passphrase(char *buffer, int size, int writing, void *context) // NOLINT
{
    (void)buffer, (void)size, (void)writing, (void)context;
    return -1;
}

/* Why OpenSSL refused a file. It has no useful words for one that holds something else. */
static const char *reason(const char *wrong_contents)
{
    unsigned long code = ERR_get_error();
    ERR_clear_error();
    if (ERR_SYSTEM_ERROR(code))
        return strerror(ERR_GET_REASON(code));
    bool is_clear = ERR_GET_LIB(code) == ERR_LIB_SSL && !ERR_COMMON_ERROR(code);
    return is_clear ? ERR_reason_error_string(code) : wrong_contents;
}

static bool is_current(const X509 *certificate)
{
    return X509_cmp_timeframe(NULL, X509_get0_notBefore(certificate),
                              X509_get0_notAfter(certificate)) == 0;
}

static bool load_identity(SSL_CTX *tls, const dg_tls_config *config, dg_error *error)
{
    if (!SSL_CTX_use_certificate_chain_file(tls, config->certificate))
        return dg_fail_at(error, config->place, "cannot use the certificate %s: %s",
                          config->certificate, reason("it is not a chain of PEM certificates"));
    if (!is_current(SSL_CTX_get0_certificate(tls)))
        return dg_fail_at(error, config->place,
                          "the certificate %s has expired, or is not valid yet",
                          config->certificate);
    return (SSL_CTX_use_PrivateKey_file(tls, config->key, SSL_FILETYPE_PEM) &&
            SSL_CTX_check_private_key(tls)) ||
           dg_fail_at(error, config->place, "cannot use the key %s: %s", config->key,
                      reason("it is not the certificate's key, in PEM and without a passphrase"));
}

static bool load_authorities(SSL_CTX *tls, const dg_tls_config *config, dg_error *error)
{
    STACK_OF(X509_NAME) *names = NULL;
    if (!SSL_CTX_load_verify_file(tls, config->client_ca) ||
        !(names = SSL_load_client_CA_file(config->client_ca)))
        return dg_fail_at(error, config->place, "cannot use the client_ca %s: %s",
                          config->client_ca, reason("it is not a list of PEM certificates"));
    SSL_CTX_set_client_CA_list(tls, names);
    X509_STORE_set_flags(SSL_CTX_get_cert_store(tls), X509_V_FLAG_PARTIAL_CHAIN);
    SSL_CTX_set_verify(tls, SSL_VERIFY_PEER, NULL);
    return true;
}

SSL_CTX *dg_tls_load(dg_arena *arena, const dg_tls_config *config, dg_error *error)
{
    ERR_clear_error();
    SSL_CTX *tls = dg_allocated(SSL_CTX_new(TLS_server_method()));
    dg_arena_defer(arena, free_tls, tls);
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(tls, CIPHERS);
    SSL_CTX_set_mode(tls, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_default_passwd_cb(tls, refuse_passphrase);
    SSL_CTX_set_options(tls, SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
    /* A resumed session lacks the client's chain, which a reload must check again. */
    SSL_CTX_set_options(tls, SSL_OP_NO_TICKET);
    SSL_CTX_set_num_tickets(tls, 0);
    SSL_CTX_set_session_cache_mode(tls, SSL_SESS_CACHE_OFF);
    bool loaded = load_identity(tls, config, error) &&
                  (!config->client_ca || load_authorities(tls, config, error));
    return loaded ? tls : NULL;
}

bool dg_tls_names(const SSL_CTX *tls, const char *host)
{
    /* With a leading dot, OpenSSL would look for any name below it. */
    return *host != '.' && X509_check_host(SSL_CTX_get0_certificate(tls), host, 0, 0, NULL) == 1;
}

/* A session from before a reload passes to the new settings once they accept its client. */
static bool accepts(SSL_CTX *tls, SSL *session, X509 *certificate)
{
    if (SSL_get_SSL_CTX(session) == tls)
        return is_current(certificate);
    X509_STORE_CTX *check = dg_allocated(X509_STORE_CTX_new());
    bool accepted = X509_STORE_CTX_init(check, SSL_CTX_get_cert_store(tls), certificate,
                                        SSL_get_peer_cert_chain(session)) &&
                    X509_STORE_CTX_set_default(check, "ssl_client") &&
                    X509_verify_cert(check) == 1 && SSL_set_SSL_CTX(session, tls);
    X509_STORE_CTX_free(check);
    return accepted;
}

const char *dg_tls_subject(dg_arena *arena, SSL_CTX *tls, SSL *session)
{
    X509 *certificate = SSL_get0_peer_certificate(session);
    if (!certificate || !accepts(tls, session, certificate))
        return NULL;
    BIO *text = dg_allocated(BIO_new(BIO_s_mem()));
    int size = X509_NAME_print_ex(text, X509_get_subject_name(certificate), 0, XN_FLAG_RFC2253);
    char *subject = size > 0 ? dg_alloc(arena, (size_t)size + 1) : NULL;
    if (subject)
        BIO_read(text, subject, size);
    BIO_free(text);
    return subject;
}
