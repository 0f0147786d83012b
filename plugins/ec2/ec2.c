/* The EC2 plugin: the Query protocol, signed with Signature Version 4. */
#include "ec2/credentials.h"
#include "ec2/endpoint.h"
#include "ec2/fault.h"
#include "ec2/query.h"
#include "ec2/serve.h"
#include "ec2/sigv4.h"
#include "kit/clock.h"
#include "kit/text.h"

#include <libxml/parser.h>
#include <string.h>
#include <time.h>

typedef struct {
    const dg_plugin_host *host;
    dg_ec2_endpoint endpoint;
    dg_ec2_credentials credentials;
    dg_ec2_signer signer;
} account;

/* Settings that give both keys and region stand alone: the profile is then left empty. */
static bool choose_profile(dg_kit_context *context, dg_plugin_pairs settings,
                           dg_ec2_profile *profile)
{
    const char *name = context->host->find(settings, "profile");
    bool has_keys = dg_ec2_settings_hold_keys(context, settings);
    if (has_keys && name) {
        context->refusal.setting = "profile";
        return dg_kit_refuse(context, "give either `credentials` or `profile`, not both");
    }
    return (has_keys && context->host->find(settings, "region")) ||
           dg_ec2_read_profile(context, dg_kit_either(name, dg_kit_variable("AWS_PROFILE")),
                               profile);
}

static void *open_account(const dg_plugin_host *host, dg_plugin_scope *scope,
                          dg_plugin_pairs settings, dg_plugin_refusal *refusal)
{
    xmlInitParser();
    dg_kit_context context = {.host = host, .scope = scope};
    account *self = host->alloc(scope, sizeof *self);
    self->host = host;
    dg_ec2_profile profile = {0};
    if (choose_profile(&context, settings, &profile) &&
        dg_ec2_find_credentials(&context, settings, &profile, &self->credentials) &&
        dg_ec2_find_endpoint(&context, settings, &profile, &self->endpoint)) {
        self->signer = (dg_ec2_signer){.region = self->endpoint.region, .service = "ec2"};
        return self;
    }
    *refusal = context.refusal;
    return NULL;
}

static const char *header_line(dg_kit_context *context, dg_plugin_pair header)
{
    char *line = DG_KIT_ALLOC(context, strlen(header.name) + strlen(header.value) + sizeof ": ");
    stpcpy(stpcpy(stpcpy(line, header.name), ": "), header.value);
    return line;
}

static void describe_request(dg_kit_context *context, account *self, const dg_plugin_call *call,
                             time_t now, dg_plugin_request *request)
{
    char stamp[DG_EC2_STAMP_SIZE];
    struct tm parts;
    (void)strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &parts));
    const dg_ec2_keys *keys = &self->credentials.keys;
    dg_plugin_pair headers[] = {
        {"content-type", "application/x-www-form-urlencoded; charset=utf-8"},
        {"host", self->endpoint.host},
        {"x-amz-date", stamp},
        {"x-amz-security-token", keys->session_token},
    };
    size_t count = sizeof headers / sizeof *headers - !*keys->session_token;
    dg_ec2_signable signable = {
        self->endpoint.path, {headers, count}, dg_ec2_encode(context, call), stamp, "POST", ""};
    const char *authorization = dg_ec2_sign(context, &self->signer, keys, &signable);

    const char **lines = DG_KIT_ALLOC(context, (count + 2) * sizeof *lines);
    for (size_t i = 0; i < count; i++)
        lines[i] = header_line(context, headers[i]);
    lines[count] = header_line(context, (dg_plugin_pair){"authorization", authorization});
    *request = (dg_plugin_request){"POST", self->endpoint.url, lines, signable.body};
}

static void begin(void *state, dg_plugin_scope *scope, const dg_plugin_call *call,
                  dg_plugin_step *step)
{
    account *self = state;
    dg_kit_context context = {.host = self->host, .scope = scope};
    double now = dg_kit_now(CLOCK_REALTIME);
    bool prepared = dg_ec2_prepare_keys(&context, &self->credentials, now, &step->command);
    if (step->command) {
        step->move = DG_PLUGIN_SIGN_IN_BY_COMMAND;
    } else if (prepared) {
        describe_request(&context, self, call, (time_t)now, &step->request);
        step->move = DG_PLUGIN_SEND;
    } else {
        *step = dg_kit_failure(context.refusal.message);
    }
}

static void signed_in(void *state, dg_plugin_scope *scope, const dg_plugin_reply *reply,
                      dg_plugin_step *step)
{
    account *self = state;
    dg_kit_context context = {.host = self->host, .scope = scope};
    if (dg_ec2_finish_renewal(&context, &self->credentials, dg_kit_now(CLOCK_REALTIME), reply))
        step->move = DG_PLUGIN_BEGIN_AGAIN;
    else
        *step = dg_kit_failure(context.refusal.message);
}

static bool is_payload(void *state, const dg_plugin_reply *reply)
{
    (void)state;
    return reply->status == 200;
}

/* EC2 gives these before it acts. */
static bool refuses_keys(const char *code)
{
    static const char *const CODES[] = {"AuthFailure",           "ExpiredToken",
                                        "InvalidClientTokenId",  "RequestExpired",
                                        "SignatureDoesNotMatch", NULL};
    const char *const *each = CODES;
    while (*each && strcmp(*each, code))
        each++;
    return *each != NULL;
}

static void decode(void *state, dg_plugin_scope *scope, const dg_plugin_call *call,
                   const dg_plugin_reply *reply, dg_plugin_step *step)
{
    (void)call;
    account *self = state;
    dg_ec2_read_fault(&(dg_kit_context){.host = self->host, .scope = scope}, reply, step);
    if (refuses_keys(step->code) && dg_ec2_doubt_keys(&self->credentials))
        step->move = DG_PLUGIN_BEGIN_AGAIN;
}

static const char *const SETTINGS[] = {
    "region",
    "endpoint",
    "profile",
    "credentials.access_key",
    "credentials.secret_key",
    "credentials.session_token",
    NULL,
};

const dg_plugin_descriptor dragoman_plugin = {
    .abi_major = DG_PLUGIN_ABI_MAJOR,
    .abi_minor = DG_PLUGIN_ABI_MINOR,
    .settings = SETTINGS,
    .open = open_account,

    .begin = begin,
    .signed_in = signed_in,
    .is_payload = is_payload,
    .decode = decode,

    .receive = dg_ec2_receive,
    .respond = dg_ec2_respond,
};
