#include "openstack/fault.h"

#include <jansson.h>
#include <string.h>

enum {
    MAX_ENVELOPE_SIZE = 256 * 1024,
    MAX_TEXT_SIZE = 700,
};

/* One line, without the markup that flat envelopes end in, and cut between characters. A body that
 * fails Nova's or Cinder's schema is echoed, user data and all, so that is left out too. */
static const char *tidied(dg_os_context *context, const char *message)
{
    char *text = DG_OS_FORMAT(context, "%s", message);
    char *echo = strstr(text, " Value: ");
    if (echo && (strstr(text, "user_data") || strstr(text, "public_key")))
        *echo = '\0';
    for (char *tag = text; (tag = strstr(tag, "<br />"));)
        memset(tag, ' ', strlen("<br />"));
    size_t size = strnlen(text, MAX_TEXT_SIZE);
    while (((unsigned char)text[size] & 0xC0U) == 0x80U)
        size--;
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] < ' ')
            text[i] = ' ';
    while (size && text[size - 1] == ' ')
        size--;
    text[size] = '\0';
    return text;
}

void dg_os_read_fault(dg_os_context *context, const char *service, const dg_plugin_reply *reply,
                      dg_plugin_step *step)
{
    json_t *root = reply->body.size <= MAX_ENVELOPE_SIZE
                       ? json_loadb(reply->body.data, reply->body.size, 0, NULL)
                       : NULL;
    const char *code = NULL, *message = NULL;
    if (json_object_size(root) == 1) {
        void *only = json_object_iter(root);
        code = json_object_iter_key(only);
        json_unpack(json_object_iter_value(only), "{ss s?s}", "message", &message, "type", &code);
    }
    if (!message) {
        json_unpack(root, "{ss s?s}", "message", &message, "title", &code);
        code = strcmp(service, "image") ? NULL : code;
    }
    /* Keystone's envelope is always "error", which says nothing. */
    bool has_code = message && code && strcmp(code, "error");
    *step = (dg_plugin_step){
        .move = DG_PLUGIN_FAULT,
        .status = reply->status,
        .code = has_code ? tidied(context, code) : "",
        .message = message ? tidied(context, message)
                           : DG_OS_FORMAT(context,
                                          "the %s endpoint answered HTTP %d without an OpenStack "
                                          "error",
                                          service, reply->status)};
    json_decref(root);
}
