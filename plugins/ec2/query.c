#include "ec2/query.h"

#include <string.h>

#define API_VERSION_FIELD "&Version=2016-11-15"

static bool is_unreserved(unsigned char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9') || byte == '-' || byte == '_' || byte == '.' || byte == '~';
}

static char *escape(char *out, const char *text)
{
    static const char HEX[] = "0123456789ABCDEF";
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (is_unreserved(*byte)) {
            *out++ = (char)*byte;
        } else if (*byte == ' ') {
            *out++ = '+';
        } else {
            *out++ = '%';
            *out++ = HEX[*byte >> 4];
            *out++ = HEX[*byte & 0xFU];
        }
    }
    return out;
}

dg_plugin_bytes dg_ec2_encode(dg_ec2_context *context, const dg_plugin_call *call)
{
    const dg_plugin_pair *inputs = call->inputs.items;
    size_t room = sizeof "Action=" API_VERSION_FIELD + 3 * strlen(call->operation);
    for (size_t i = 0; i < call->inputs.count; i++)
        room += strlen("&=") + 3 * (strlen(inputs[i].name) + strlen(inputs[i].value));

    char *body = DG_EC2_ALLOC(context, room);
    char *end = stpcpy(escape(stpcpy(body, "Action="), call->operation), API_VERSION_FIELD);
    for (size_t i = 0; i < call->inputs.count; i++) {
        *end++ = '&';
        end = escape(end, inputs[i].name);
        *end++ = '=';
        end = escape(end, inputs[i].value);
    }
    return (dg_plugin_bytes){body, (size_t)(end - body)};
}
