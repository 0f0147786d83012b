/* What plugins parse, through their interface. Their requests and commands are never carried out:
 * the input holds the replies. */
#include "fuzz.h"

#include "config/reader.h"
#include "provider/host.h"
#include "provider/loader.h"

#include <stdlib.h>

enum {
    MAX_STEPS = 8
};

static const char *header_of(const dg_plugin_reply *reply, const char *name)
{
    return dg_pairs_get(reply->headers, name);
}

static void log_nothing(const char *format, ...)
{
    (void)format;
}

static dg_plugin_pairs take_pairs(dg_arena *arena, dg_text *input)
{
    dg_pairs lines = fuzz_take_headers(arena, input);
    DG_VECTOR(dg_plugin_pair) pairs = {0};
    DG_EACH (line, lines)
        DG_PUSH(arena, pairs, {line->name, line->value});
    return (dg_plugin_pairs){pairs.items, pairs.count};
}

/* A status on a line, headers and a body. */
static dg_plugin_reply take_reply(dg_arena *arena, dg_text *input)
{
    dg_text text = fuzz_take(arena, input, FUZZ_PARTS);
    int status = (int)(strtoul(fuzz_take(arena, &text, "\n").data, NULL, 10) % 1000);
    dg_pairs *headers = DG_NEW(arena, dg_pairs);
    *headers = fuzz_take_headers(arena, &text);
    return (dg_plugin_reply){.status = status, .body = {text.data, text.size}, .headers = headers};
}

static void converse(dg_arena *arena, const dg_plugin_descriptor *plugin, void *account,
                     const dg_plugin_call *call, dg_text replies)
{
    dg_plugin_scope *scope = dg_scope_of(arena);
    for (int i = 0; i < MAX_STEPS && replies.size; i++) {
        dg_plugin_step step = {0}, next = {0};
        plugin->begin(account, scope, call, &step);
        dg_plugin_reply reply = take_reply(arena, &replies);
        if (step.move == DG_PLUGIN_SIGN_IN_BY_REQUEST || step.move == DG_PLUGIN_SIGN_IN_BY_COMMAND)
            plugin->signed_in(account, scope, &reply, &next);
        else if (step.move == DG_PLUGIN_SEND &&
                 !(plugin->is_payload && plugin->is_payload(account, &reply)))
            plugin->decode(account, scope, call, &reply, &next);
    }
}

static const dg_plugin_descriptor *load(dg_arena *arena, const char *name)
{
    dg_error error;
    const dg_plugin *plugin = dg_plugin_named(arena, name, (dg_place){__FILE__, __LINE__}, &error);
    fuzz_require(plugin, error.message);
    return dg_plugin_entries(plugin);
}

static dg_plugin_host quiet_host(void)
{
    dg_plugin_host host = dg_host;
    host.header = header_of;
    host.log = log_nothing;
    return host;
}

static const dg_plugin_descriptor *plugin_named(dg_arena *arena, const char *name)
{
    static const char *const NAMES[] = {"ec2", "opennebula", "openstack", "rest", "soap", NULL};
    return dg_is_among(name, NAMES) ? load(arena, name) : NULL;
}

static bool accepts_protocol(dg_arena *arena, const dg_plugin_descriptor *plugin,
                             dg_plugin_pairs settings)
{
    DG_VECTOR(dg_plugin_pair) words = {0};
    for (size_t i = 0; i < settings.count; i++)
        if (dg_after(settings.items[i].name, "dg:"))
            DG_PUSH(arena, words, settings.items[i]);
    return plugin->set_up(&dg_host, dg_scope_of(arena), (dg_plugin_pairs){words.items, words.count},
                          &(dg_plugin_refusal){0});
}

/* The first part has "PLUGIN OPERATION" on a line, settings and protocol, inputs, and the text of
 * the user's own file: an AWS profile or a clouds.yaml. Each further part is a reply. */
void fuzz_plugin(dg_arena *arena, dg_text input)
{
    dg_text first = fuzz_take(arena, &input, FUZZ_PARTS);
    const dg_plugin_descriptor *plugin = plugin_named(arena, fuzz_take(arena, &first, " ").data);
    if (!plugin)
        return;
    dg_plugin_call call = {.operation = fuzz_take(arena, &first, "\n").data,
                           .rest = {"compute", "POST", "/servers", "<a/>", .soap.version = 11}};
    dg_plugin_pairs settings = take_pairs(arena, &first);
    call.inputs = take_pairs(arena, &first);
    call.rest.link = dg_host.find(call.inputs, "link");
    if (plugin->set_up && !accepts_protocol(arena, plugin, settings))
        return;
    setenv("AWS_CONFIG_FILE", fuzz_write("own", first), true);
    setenv("OS_CLIENT_CONFIG_FILE", "own", true);
    setenv("OS_CLIENT_SECURE_FILE", fuzz_write("empty", dg_text_of("")), true);

    dg_plugin_host host = quiet_host();
    void *account = plugin->open(&host, dg_scope_of(arena), settings, &(dg_plugin_refusal){0});
    if (!account)
        return;
    converse(arena, plugin, account, &call, input);
    if (plugin->close)
        plugin->close(account);
}

/* Another OCCI server's replies: to a request for its model, then to a list, a read and a create.
 */
void fuzz_peer(dg_arena *arena, dg_text input)
{
    static const dg_plugin_pair ENDPOINT = {"endpoint", "http://127.0.0.1:1/occi/"};
    static const dg_plugin_pair PLACE[] = {{"collection", "compute"}, {"id", "1"}};
    static const dg_plugin_call CALLS[] = {
        {.rest = {.method = "GET", .target = "/-/"}},
        {.inputs = {PLACE, 1}, .rest = {.method = "GET", .target = "/compute/"}},
        {.inputs = {PLACE, 2}, .rest = {.method = "GET", .target = "/compute/1"}},
        {.inputs = {PLACE, 1}, .rest = {.method = "POST", .target = "/compute/"}},
    };
    /* Unloading a library that has thread-local data can crash the leak checker. */
    static const dg_plugin_descriptor *plugin;
    if (!plugin)
        plugin = load(fuzz_lasting_arena(), "occi");
    dg_plugin_host host = quiet_host();
    dg_plugin_scope *scope = dg_scope_of(arena);
    void *account =
        plugin->open(&host, scope, (dg_plugin_pairs){&ENDPOINT, 1}, &(dg_plugin_refusal){0});
    fuzz_require(account, "a peer needs only an endpoint");
    for (const dg_plugin_call *call = CALLS; call < CALLS + DG_COUNT(CALLS) && input.size; call++) {
        dg_plugin_step step = {0};
        plugin->begin(account, scope, call, &step);
        dg_plugin_reply reply = take_reply(arena, &input);
        if (step.move != DG_PLUGIN_SEND)
            continue;
        fuzz_require(dg_after(step.request.url, ENDPOINT.value) &&
                         !strstr(step.request.url, "/../"),
                     "no request leaves the endpoint");
        plugin->decode(account, scope, call, &reply, &(dg_plugin_step){0});
    }
    plugin->close(account);
}
