/* Text: slices, arena strings and a growable buffer. All text is UTF-8. */
#ifndef DG_BASE_TEXT_H
#define DG_BASE_TEXT_H

#include "base/vector.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#define DG_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))

/* Bytes that someone else owns; not NUL-terminated unless their source says so. */
typedef struct {
    const char *data;
    size_t size;
} dg_text;

static inline dg_text dg_text_of(const char *string)
{
    return (dg_text){string, strlen(string)};
}

static inline bool dg_text_is(dg_text text, const char *string)
{
    return text.size == strlen(string) && (!text.size || !memcmp(text.data, string, text.size));
}

/* Equality of strings, either of which may be NULL. */
static inline bool dg_same(const char *a, const char *b)
{
    return a && b ? !strcmp(a, b) : a == b;
}

/* What follows `prefix` in `string`, or NULL if it starts otherwise. */
static inline const char *dg_after(const char *string, const char *prefix)
{
    size_t size = strlen(prefix);
    return strncmp(string, prefix, size) ? NULL : string + size;
}

bool dg_strings_have(const dg_strings *strings, const char *string);
/* Whether the string fits one of these shell patterns. */
bool dg_strings_match(const dg_strings *patterns, const char *string);

/* Well-formed UTF-8 without NUL. */
bool dg_is_text(dg_text text);

char *dg_copy_text(dg_arena *arena, dg_text text);
/* NULL gives NULL. */
char *dg_copy(dg_arena *arena, const char *string);
char *dg_format(dg_arena *arena, const char *format, ...) DG_PRINTF(2, 3);
/* The same for three strings in a row, without the cost of formatting. */
char *dg_concat(dg_arena *arena, const char *first, const char *second, const char *third);
/* And for a number between two. */
char *dg_numbered(dg_arena *arena, dg_text before, size_t number, const char *after);
char *dg_base64(dg_arena *arena, dg_text bytes);
/* False if it is not base64. White space is passed over. */
bool dg_unbase64(dg_arena *arena, dg_text encoded, dg_text *bytes);

/* Start with `dg_buffer buffer = {.arena = arena}`. */
typedef struct {
    dg_arena *arena;
    char *data;
    size_t size, capacity;
    bool is_sole; /* no copy of it, or pointer into it, outlasts an append: it may free what it
                     outgrows */
} dg_buffer;

/* For dg_buffer_reserve. */
void dg_buffer_grow(dg_buffer *buffer, size_t size);

/* Makes room for `size` more bytes and a NUL, and returns where they go. The caller adds what it
 * writes to the buffer's size. */
static inline char *dg_buffer_reserve(dg_buffer *buffer, size_t size)
{
    if (!buffer->data || buffer->size + size >= buffer->capacity)
        dg_buffer_grow(buffer, size);
    return buffer->data + buffer->size;
}

void dg_append_text(dg_buffer *buffer, dg_text text);
void dg_appendf(dg_buffer *buffer, const char *format, ...) DG_PRINTF(2, 3);
void dg_vappendf(dg_buffer *buffer, const char *format, va_list arguments) DG_PRINTF(2, 0);

static inline void dg_append(dg_buffer *buffer, const char *string)
{
    dg_append_text(buffer, dg_text_of(string));
}

/* The contents, NUL-terminated; valid until the next append. */
const char *dg_buffer_string(dg_buffer *buffer);

/* A name with its value: a header, a setting, a call's input. */
typedef struct {
    const char *name, *value;
} dg_pair;

typedef DG_VECTOR(dg_pair) dg_pairs;

/* The first value under exactly this name, or NULL. */
const char *dg_pairs_get(const dg_pairs *pairs, const char *name);

#endif
