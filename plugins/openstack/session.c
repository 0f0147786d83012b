#include "openstack/session.h"

#include <string.h>
#include <time.h>

enum {
    EARLY_SECONDS = 300 /* how long before its end a token is renewed */
};

typedef struct {
    const char *name;         /* in the description */
    const char *older_type;   /* in the catalog, where that may differ from the name */
    const char *version;      /* that the catalog's address may lack */
    const char *microversion; /* a header; the description's shapes are this version's */
} service;

static const service SERVICES[] = {
    {"compute", NULL, "", "OpenStack-API-Version: compute 2.61"},
    {"block-storage", "volumev3", "", "OpenStack-API-Version: volume 3.44"},
    {"network", NULL, "/v2.0", NULL},
    {"image", NULL, "/v2", NULL},
    {0},
};

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Keystone's times are UTC, with or without their fraction and their Z. 0 if it is none. */
static time_t time_at(const json_t *object, const char *key)
{
    struct tm parts = {0};
    return strptime(text_at(object, key), "%Y-%m-%dT%H:%M:%S", &parts) ? timegm(&parts) : 0;
}

static bool take_token(dg_os_context *context, dg_os_session *session, const char *secret,
                       const json_t *token, double now)
{
    time_t issued = time_at(token, "issued_at"), expires = time_at(token, "expires_at");
    if (!secret || !issued || !expires)
        return DG_OS_FAIL(context, "the endpoint's answer to a sign-in is not a Keystone v3 token");
    if (!json_object_get(token, "project"))
        return DG_OS_FAIL(context, "Keystone gave a token that is not for a project");
    /* Both times are Keystone's, so the two clocks need not agree. */
    double life = expires > issued ? difftime(expires, issued) : 1;
    dg_os_session_clear(session);
    *session = (dg_os_session){
        json_sprintf("X-Auth-Token: %s", secret), json_incref(json_object_get(token, "catalog")),
        now + (life / 2 > EARLY_SECONDS ? life - EARLY_SECONDS : life / 2), now + life};
    return true;
}

bool dg_os_session_renew(dg_os_context *context, dg_os_session *session,
                         const dg_plugin_reply *reply, double now)
{
    json_t *root = json_loadb(reply->body.data, reply->body.size, 0, NULL);
    bool taken = take_token(context, session, context->host->header(reply, "X-Subject-Token"),
                            json_object_get(root, "token"), now);
    json_decref(root);
    return taken;
}

static bool fits(const json_t *endpoint, const dg_os_login *login)
{
    return !strcmp(text_at(endpoint, "interface"), login->interface) &&
           (!login->region || !strcmp(text_at(endpoint, "region_id"), login->region) ||
            !strcmp(text_at(endpoint, "region"), login->region));
}

/* Leaves `found` as it is if there is none. Guessing among regions could split an account. */
static bool find_endpoint(dg_os_context *context, const json_t *catalog, const dg_os_login *login,
                          const char *type, const json_t **found)
{
    size_t i, j;
    const json_t *entry, *endpoint;
    json_array_foreach(catalog, i, entry)
    {
        if (strcmp(text_at(entry, "type"), type))
            continue;
        json_array_foreach(json_object_get(entry, "endpoints"), j, endpoint)
        {
            if (!fits(endpoint, login))
                continue;
            if (!*found)
                *found = endpoint;
            const char *first = text_at(*found, "region_id"),
                       *other = text_at(endpoint, "region_id");
            if (strcmp(first, other))
                return DG_OS_FAIL(context,
                                  "the cloud has several regions, such as %s and %s: set "
                                  "`region`",
                                  first, other);
        }
    }
    return true;
}

static const char *address_of(dg_os_context *context, const json_t *catalog,
                              const dg_os_login *login, const service *wanted)
{
    const json_t *endpoint = NULL;
    if ((wanted->older_type &&
         !find_endpoint(context, catalog, login, wanted->older_type, &endpoint)) ||
        (!endpoint && !find_endpoint(context, catalog, login, wanted->name, &endpoint)))
        return NULL;
    if (endpoint)
        return dg_os_versioned(context, text_at(endpoint, "url"), wanted->version);
    context->refusal.message =
        DG_OS_FORMAT(context, "Keystone's catalog has no %s endpoint for %s in %s",
                     login->interface, wanted->name, login->region ? login->region : "any region");
    return NULL;
}

bool dg_os_session_address(dg_os_context *context, const dg_os_session *session,
                           const dg_os_login *login, const dg_plugin_rest *call,
                           dg_plugin_request *request)
{
    const service *known = SERVICES;
    while (known->name && strcmp(known->name, call->service))
        known++;
    const service wanted = known->name ? *known : (service){call->service, .version = ""};
    const char *address = address_of(context, session->catalog, login, &wanted);
    if (!address)
        return false;
    const char *lines[] = {DG_OS_FORMAT(context, "%s", json_string_value(session->token)),
                           "Accept: application/json", "Content-Type: application/json",
                           wanted.microversion, NULL};
    const char **headers = context->host->alloc(context->scope, sizeof lines);
    memcpy(headers, lines, sizeof lines);
    *request = (dg_plugin_request){call->method,
                                   DG_OS_FORMAT(context, "%s%s", address, call->target),
                                   headers,
                                   {call->body, call->body ? strlen(call->body) : 0}};
    return true;
}

void dg_os_session_clear(dg_os_session *session)
{
    json_decref(session->token);
    json_decref(session->catalog);
    *session = (dg_os_session){0};
}
