#include "call.h"

#include "reply.h"

#include <arpa/inet.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TEXT_SIZE = 16 * 1024
};

static const struct {
    const char *code;
    int status;
} FAULTS[] = {
    [NO_SUCH_THING] = {"NoSuchThing", 404},
    [WRONG_STATE] = {"WrongState", 409},
    [IN_USE] = {"InUse", 409},
    [BAD_VALUE] = {"BadValue", 400},
    [OUT_OF_ROOM] = {"OutOfRoom", 403},
};

bool sandbox_refuse(const sandbox_call *call, sandbox_fault fault, const char *format, ...)
{
    char *message;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&message, format, arguments) < 0)
        abort();
    va_end(arguments);
    *call->step = (dg_plugin_step){
        .move = DG_PLUGIN_FAULT,
        .status = FAULTS[fault].status,
        .code = FAULTS[fault].code,
        .message = call->cloud->host->format(call->scope, "%s", message),
    };
    free(message);
    return false;
}

const char *sandbox_input(const sandbox_call *call, const char *name)
{
    return call->cloud->host->find(call->inputs, name);
}

bool sandbox_in_list(const char *name, const char *list)
{
    size_t size = strlen(list);
    unsigned long position;
    return !strncmp(name, list, size) && name[size] == '.' &&
           sandbox_parse_count(name + size + 1, 1, UINT32_MAX, &position);
}

bool sandbox_parse_count(const char *text, unsigned long least, unsigned long most,
                         unsigned long *count)
{
    *count = strtoul(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && *count >= least && *count <= most;
}

bool sandbox_parse_address(const char *text, uint32_t *address)
{
    struct in_addr parsed = {0};
    bool valid = inet_pton(AF_INET, text, &parsed) == 1;
    *address = ntohl(parsed.s_addr);
    return valid;
}

bool sandbox_number(const sandbox_call *call, const char *input, unsigned long least,
                    unsigned long most, unsigned long *number)
{
    const char *text = sandbox_input(call, input);
    return sandbox_parse_count(text, least, most, number) ||
           sandbox_refuse(call, BAD_VALUE, "%s must be a whole number from %lu to %lu, not %s",
                          input, least, most, text);
}

bool sandbox_block(const sandbox_call *call, const char *input, unsigned shortest, unsigned longest,
                   sandbox_range *range)
{
    const char *text = sandbox_input(call, input);
    char *length = call->cloud->host->format(call->scope, "%s", text);
    const char *start = strsep(&length, "/");
    unsigned long prefix;
    if (!length || !sandbox_parse_address(start, &range->base) ||
        !sandbox_parse_count(length, shortest, longest, &prefix) ||
        range->base & (uint64_t)UINT32_MAX >> prefix)
        return sandbox_refuse(
            call, BAD_VALUE,
            "the range must be like 10.1.0.0/24, from /%u to /%u with no host bits set, not %s",
            shortest, longest, text);
    range->prefix = (unsigned)prefix;
    return true;
}

sandbox_thing *sandbox_named(const sandbox_call *call, const char *input, sandbox_kind kind)
{
    const char *id = sandbox_input(call, input);
    sandbox_thing *thing = sandbox_find(call->cloud, kind, id);
    if (!thing)
        sandbox_refuse(call, NO_SUCH_THING, "there is no %s %s", sandbox_kind_name(kind), id);
    return thing;
}

bool sandbox_check_state(const sandbox_call *call, const sandbox_thing *server, unsigned states)
{
    if (server->server.state & states)
        return true;
    const char *wanted = NULL;
    for (unsigned state = BUILDING; state <= states; state *= 2)
        if (state & states)
            wanted = call->cloud->host->format(call->scope, "%s%s%s", wanted ? wanted : "",
                                               wanted ? " or " : "", sandbox_state_name(state));
    return sandbox_refuse(call, WRONG_STATE, "%s is %s, and must be %s", server->id,
                          sandbox_state_name(server->server.state), wanted);
}

bool sandbox_check_text(const sandbox_call *call, const char *input)
{
    const char *text = sandbox_input(call, input);
    if (text && strlen(text) > MAX_TEXT_SIZE)
        return sandbox_refuse(call, BAD_VALUE, "%s is longer than %d bytes", input, MAX_TEXT_SIZE);
    return !text || sandbox_can_write(text) ||
           sandbox_refuse(call, BAD_VALUE, "%s holds a character that XML cannot carry", input);
}

sandbox_thing *sandbox_create(const sandbox_call *call, sandbox_kind kind)
{
    if (!sandbox_check_text(call, "Label") || !sandbox_check_text(call, "Token"))
        return NULL;
    sandbox_thing *thing = sandbox_add(call->cloud, kind);
    if (!thing) {
        sandbox_refuse(call, OUT_OF_ROOM, "the sandbox has no room for another %s",
                       sandbox_kind_name(kind));
        return NULL;
    }
    sandbox_set_text(&thing->label, sandbox_input(call, "Label"));
    sandbox_set_text(&thing->token, sandbox_input(call, "Token"));
    sandbox_write_text(call->reply, "id", thing->id);
    return thing;
}

bool sandbox_erase(const sandbox_call *call, sandbox_thing *thing)
{
    if (!thing)
        return false;
    sandbox_remove(call->cloud, thing);
    return true;
}
