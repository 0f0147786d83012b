/* The XML of replies. A failure to write shows in ferror. */
#ifndef SANDBOX_REPLY_H
#define SANDBOX_REPLY_H

#include "cloud.h"

#include <stdio.h>

/* Markup, as it stands. */
void sandbox_write(FILE *reply, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Tells whether XML has a way to write every character of this UTF-8 text. */
bool sandbox_can_write(const char *text);

/* An element that reads back as exactly this text; nothing for NULL. */
void sandbox_write_text(FILE *reply, const char *name, const char *text);

void sandbox_write_slot(FILE *reply, unsigned slot);
void sandbox_write_thing(FILE *reply, const sandbox_cloud *cloud, const sandbox_thing *thing);

#endif
