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

bool dg_is_ipv4_block(const char *text)
{
    return read_block(&(dg_value){.kind = DG_STRING, .text = dg_text_of(text)}, &(block){0});
}

static dg_term spelled(dg_terms *terms, uint32_t address)
{
    char dotted[INET_ADDRSTRLEN];
    inet_ntop(AF_INET, &(struct in_addr){htonl(address)}, dotted, sizeof dotted);
    return dg_string(terms, dg_text_of(dotted));
}

static uint32_t mask_of(int64_t prefix_length)
{
    return (uint32_t)(UINT64_MAX << (ADDRESS_BITS - prefix_length));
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
    return dg_give(call, 2, spelled(call->terms, found.first + (uint32_t)n->integer));
}

bool dg_run_ipv4_size(const dg_invocation *call)
{
    block found;
    return read_block(dg_argument_value(call, 0), &found) &&
           dg_give(call, 1, dg_integer(call->terms, found.size));
}

bool dg_run_ipv4_within(const dg_invocation *call)
{
    block inner, outer;
    return read_block(dg_argument_value(call, 0), &inner) &&
           read_block(dg_argument_value(call, 1), &outer) && inner.size <= outer.size &&
           (inner.first & mask_of(outer.prefix_length)) == outer.first;
}

bool dg_run_ipv4_mask(const dg_invocation *call)
{
    if (dg_argument(call, 0)) {
        const dg_value *length = dg_argument_value(call, 0);
        return length->kind == DG_INTEGER && length->integer >= 0 &&
               length->integer <= ADDRESS_BITS &&
               dg_give(call, 1, spelled(call->terms, mask_of(length->integer)));
    }
    struct in_addr mask;
    if (inet_pton(AF_INET, dg_argument_value(call, 1)->text.data, &mask) != 1)
        return false;
    int length = __builtin_popcount(mask.s_addr);
    return mask_of(length) == ntohl(mask.s_addr) &&
           dg_give(call, 0, dg_integer(call->terms, length));
}
