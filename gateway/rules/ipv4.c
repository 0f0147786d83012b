#include "rules/ipv4.h"

#include <arpa/inet.h>
#include <stdlib.h>

enum {
    ADDRESS_BITS = 32
};

typedef struct {
    uint32_t first;
    int64_t prefix_length, size;
} block;

static bool read_block(const dg_value *value, block *found)
{
    const char *slash = strchr(value->text.data, '/');
    if (value->kind != DG_STRING || !slash || slash - value->text.data >= INET_ADDRSTRLEN)
        return false;
    const char *length = slash + 1;
    size_t digits = strspn(length, "0123456789");
    if (!digits || length[digits] || (digits > 1 && *length == '0'))
        return false;
    char dotted[INET_ADDRSTRLEN] = {0};
    memcpy(dotted, value->text.data, (size_t)(slash - value->text.data));
    struct in_addr address;
    found->prefix_length = strtoll(length, NULL, 10);
    if (found->prefix_length > ADDRESS_BITS || inet_pton(AF_INET, dotted, &address) != 1)
        return false;
    found->first = ntohl(address.s_addr);
    found->size = INT64_C(1) << (ADDRESS_BITS - found->prefix_length);
    return found->first % found->size == 0;
}

bool dg_run_ipv4_block(const dg_invocation *call)
{
    block found;
    return read_block(dg_argument_value(call, 0), &found) &&
           dg_give(call, 1, dg_integer(call->terms, found.prefix_length));
}

bool dg_run_ipv4_host(const dg_invocation *call)
{
    block found;
    const dg_value *n = dg_argument_value(call, 1);
    if (!read_block(dg_argument_value(call, 0), &found) || n->kind != DG_INTEGER ||
        n->integer < 0 || n->integer >= found.size)
        return false;
    struct in_addr address = {htonl(found.first + (uint32_t)n->integer)};
    char dotted[INET_ADDRSTRLEN];
    inet_ntop(AF_INET, &address, dotted, sizeof dotted);
    return dg_give(call, 2, dg_string(call->terms, dg_text_of(dotted)));
}
