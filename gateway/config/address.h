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

/* Whether the URL is https, or http to a loopback host, and has no user, space or control in it. */
bool dg_url_is_protected(dg_arena *arena, const char *url);

#endif
