#include "author/stand_in.h"

#include "provider/host.h"

#include <fnmatch.h>
#include <strings.h>

enum {
    MAX_SIGN_INS = 4
};

/* A plugin's entry points have no room for a context. */
static dg_stand_in *playing;

char *dg_stand_in_fill(const dg_stand_in *stand_in, const char *text)
{
    dg_buffer filled = {.arena = stand_in->arena};
    for (const char *mark; (mark = strstr(text, "${"));) {
        dg_text name = {mark, strcspn(mark, "}\n") + 1};
        const char *value = dg_pairs_get(&stand_in->captured, dg_copy_text(filled.arena, name));
        dg_appendf(&filled, "%.*s%s", (int)(mark - text), text, value ? value : "${");
        text = mark + (value ? name.size : 2);
    }
    dg_append(&filled, text);
    return (char *)dg_buffer_string(&filled);
}

static const dg_cue *next_from(const dg_cue *cue)
{
    do
        cue++;
    while (cue->kind != DG_CUE_CALL && cue->kind != DG_CUE_ANSWER);
    return cue;
}

void dg_stand_in_begin(dg_stand_in *stand_in, const dg_cue *request)
{
    stand_in->request = request;
    stand_in->next = next_from(request);
}

/* Matching */

static bool is_capture(const char *pattern)
{
    return dg_after(pattern, "${") && dg_same(strchr(pattern, '}'), "}");
}

static bool is_call(const dg_cue *cue, const dg_plugin_call *call)
{
    if (!dg_same(cue->subject, call->operation) ||
        (!cue->is_partial && cue->inputs.count != call->inputs.count))
        return false;
    DG_EACH (input, cue->inputs) {
        const char *value = dg_host.find(call->inputs, input->name);
        const char *pattern = dg_stand_in_fill(playing, input->value);
        if (!value ||
            !(is_capture(pattern) || dg_same(pattern, value) || !fnmatch(pattern, value, 0)))
            return false;
    }
    return true;
}

/* The last read or login before the next call that fits. */
static const dg_cue *standing(const dg_plugin_call *call, const char *url)
{
    for (const dg_cue *cue = playing->next; cue-- > playing->example->cues.items;)
        if (call ? cue->kind == DG_CUE_READ && is_call(cue, call)
                 : cue->kind == DG_CUE_LOGIN && !fnmatch(cue->subject, url, 0))
            return cue;
    return NULL;
}

static const char *text_of_call(const dg_plugin_call *call)
{
    dg_buffer text = {.arena = playing->arena};
    dg_append(&text, call->operation);
    for (const dg_plugin_pair *input = call->inputs.items;
         input < call->inputs.items + call->inputs.count; input++)
        dg_appendf(&text, strpbrk(input->value, " \t\"") ? " %s='%s'" : " %s=%s", input->name,
                   input->value);
    return dg_buffer_string(&text);
}

static bool is_read(const char *operation)
{
    DG_EACH (selector, playing->mapping->selectors)
        if (dg_same(selector->read->call, operation))
            return true;
    return false;
}

/* The cue for a call. NULL is a failure unless the call only reads. */
static const dg_cue *take_cue(const dg_plugin_call *call)
{
    const dg_cue *cue = playing->next;
    if (cue->kind == DG_CUE_CALL && is_call(cue, call)) {
        DG_EACH (input, cue->inputs)
            if (is_capture(input->value))
                DG_PUSH(playing->arena, playing->captured,
                        {input->value,
                         dg_copy(playing->arena, dg_host.find(call->inputs, input->name))});
        playing->next = next_from(cue);
        return cue;
    }
    if (is_read(call->operation))
        return standing(call, NULL);
    dg_fail_at(&playing->failure, cue->place, "expected %s, but there came: call %s",
               cue->kind == DG_CUE_CALL ? "this call" : "no further call", text_of_call(call));
    return NULL;
}

/* The wire */

static bool check_sent(const dg_cue *cue, const dg_plugin_request *request)
{
    dg_buffer whole = {.arena = playing->arena};
    dg_appendf(&whole, "%s %s\n", request->method, request->url);
    for (const char *const *line = request->headers; line && *line; line++)
        dg_appendf(&whole, "%s\n", *line);
    if (request->body.data)
        dg_appendf(&whole, "\n%.*s", (int)request->body.size, request->body.data);
    DG_EACH (part, cue->sent)
        if (!strstr(dg_buffer_string(&whole), dg_stand_in_fill(playing, *part)))
            return dg_fail_at(&playing->failure, cue->place, "expected %s to be sent, in:\n%s",
                              *part, dg_buffer_string(&whole));
    return true;
}

static dg_plugin_reply reply_of(const dg_cue *cue)
{
    const char *body = dg_stand_in_fill(playing, cue->text ? cue->text : "");
    return (dg_plugin_reply){.status = cue->status ? cue->status : 200,
                             .body = {body, strlen(body)},
                             .headers = (void *)&cue->headers};
}

static const char *header(const dg_plugin_reply *reply, const char *name)
{
    const dg_pairs *headers = reply->headers;
    for (size_t i = 0; headers && i < headers->count; i++)
        if (!strcasecmp(headers->items[i].name, name))
            return dg_stand_in_fill(playing, headers->items[i].value);
    return NULL;
}

/* The entry points */

static const dg_plugin_descriptor *real(void)
{
    return dg_plugin_entries(playing->mapping->plugin);
}

static void *open_account(const dg_plugin_host *host, dg_plugin_scope *scope,
                          dg_plugin_pairs settings, dg_plugin_refusal *refusal)
{
    dg_plugin_host *own = dg_duplicate(playing->arena, host, sizeof *host);
    own->header = header;
    return real()->open(own, scope, settings, refusal);
}

static void sign_in(void *account, dg_plugin_scope *scope, dg_plugin_step *step)
{
    const dg_cue *cue = standing(NULL, step->request.url);
    if (!cue) {
        dg_fail_at(&playing->failure, playing->request->place, "there is no reply for: login %s",
                   step->request.url);
    } else if (check_sent(cue, &step->request) && real()->signed_in) {
        dg_plugin_reply reply = reply_of(cue);
        *step = (dg_plugin_step){0};
        real()->signed_in(account, scope, &reply, step);
    }
}

/* A plugin that answers by itself, as the sandbox does, needs no canned reply and takes none. */
static void answer(void *account, dg_plugin_scope *scope, const dg_plugin_call *call,
                   dg_plugin_step *step)
{
    const dg_cue *cue = take_cue(call);
    if (step->move != DG_PLUGIN_SEND || playing->failure.cause)
        return;
    if (!cue) {
        dg_fail_at(&playing->failure, playing->next->place,
                   "there is no reply before this for: read %s", text_of_call(call));
        return;
    }
    if (!check_sent(cue, &step->request))
        return;
    dg_plugin_reply reply = reply_of(cue);
    *step = (dg_plugin_step){0};
    if (real()->is_payload && real()->is_payload(account, &reply))
        *step = (dg_plugin_step){DG_PLUGIN_PAYLOAD, .payload = reply.body};
    else if (real()->decode)
        real()->decode(account, scope, call, &reply, step);
}

static void begin(void *account, dg_plugin_scope *scope, const dg_plugin_call *call,
                  dg_plugin_step *step)
{
    step->move = DG_PLUGIN_BEGIN_AGAIN;
    for (int tries = 0;
         step->move == DG_PLUGIN_BEGIN_AGAIN && tries <= MAX_SIGN_INS && !playing->failure.cause;
         tries++) {
        *step = (dg_plugin_step){0};
        real()->begin(account, scope, call, step);
        if (step->move == DG_PLUGIN_SIGN_IN_BY_REQUEST)
            sign_in(account, scope, step);
        else if (step->move == DG_PLUGIN_SIGN_IN_BY_COMMAND)
            dg_fail_at(&playing->failure, playing->request->place,
                       "the plugin would run a command to sign in; set its credentials instead");
        else if (step->move != DG_PLUGIN_FAIL)
            answer(account, scope, call, step);
    }
    if (step->move != DG_PLUGIN_PAYLOAD && step->move != DG_PLUGIN_FAULT &&
        step->move != DG_PLUGIN_FAIL)
        *step = (dg_plugin_step){DG_PLUGIN_FAIL, .message = "the example has no reply for it"};
}

const dg_plugin *dg_stand_in_plugin(dg_stand_in *stand_in)
{
    playing = stand_in;
    dg_plugin_descriptor entries = *real();
    entries.open = open_account;
    entries.begin = begin;
    return dg_plugin_behind(stand_in->arena, stand_in->mapping->plugin, &entries);
}
