/* The built-ins for IPv4 blocks, written as 10.0.0.0/24. A block has no host bits set. */
#ifndef DG_RULES_IPV4_H
#define DG_RULES_IPV4_H

#include "rules/builtins.h"

bool dg_is_ipv4_block(const char *text);

/* ipv4Block(block, prefix length) */
bool dg_run_ipv4_block(const dg_invocation *call);
/* ipv4Host(block, n, address), where the block's own address has n = 0 */
bool dg_run_ipv4_host(const dg_invocation *call);
/* ipv4Size(block, number of addresses) */
bool dg_run_ipv4_size(const dg_invocation *call);
/* ipv4Within(inner block, outer block) */
bool dg_run_ipv4_within(const dg_invocation *call);
/* ipv4Mask(prefix length, dotted mask), either from the other */
bool dg_run_ipv4_mask(const dg_invocation *call);

#endif
