/* HOST[:PORT], as in a listening address or a Host header. */
#ifndef DG_CONFIG_ADDRESS_H
#define DG_CONFIG_ADDRESS_H

#include "base/text.h"

typedef struct {
    char host[256];   /* a name or an IP address, without brackets */
    const char *port; /* within the parsed text; NULL if left out */
} dg_address;

/* False if the text has another form. */
bool dg_address_parse(const char *text, dg_address *address);

/* Whether the host can only be this machine. No name is looked up. */
bool dg_address_is_loopback(const dg_address *address);

#endif
