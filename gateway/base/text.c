#include "base/text.h"

#include "base/digits.h"

#include <fnmatch.h>
#include <jansson.h>
#include <openssl/evp.h>
#include <stdio.h>

enum {
    USUAL_FORMATTED_SIZE = 1024,
    BLOCK_SIZE = 16,
    FIRST_CAPACITY = 64,
    USUAL_SIZE = 256
};

bool dg_strings_have(const dg_strings *strings, const char *string)
{
    DG_EACH (each, *strings)
        if (dg_same(*each, string))
            return true;
    return false;
}

bool dg_strings_match(const dg_strings *patterns, const char *string)
{
    DG_EACH (pattern, *patterns)
        if (!fnmatch(*pattern, string, 0))
            return true;
    return false;
}

/* Without an early exit, so that compilers test all of a block at once. */
static bool is_ascii_block(const char *block)
{
    unsigned char amiss = 0;
    for (size_t i = 0; i < BLOCK_SIZE; i++)
        amiss |= (signed char)block[i] <= 0;
    return !amiss;
}

bool dg_is_text(dg_text text)
{
    size_t ascii = 0;
    while (ascii + BLOCK_SIZE <= text.size && is_ascii_block(text.data + ascii))
        ascii += BLOCK_SIZE;
    while (ascii < text.size && (signed char)text.data[ascii] > 0)
        ascii++;
    if (ascii == text.size)
        return true;
    /* jansson's check is strict: it refuses overlong forms and surrogates too. */
    json_t *checked = json_stringn(text.data, text.size);
    bool valid = checked && !memchr(text.data, '\0', text.size);
    json_decref(checked);
    return valid;
}

char *dg_copy_text(dg_arena *arena, dg_text text)
{
    char *copy = dg_alloc_raw(arena, text.size + 1);
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

char *dg_copy(dg_arena *arena, const char *string)
{
    return string ? dg_copy_text(arena, dg_text_of(string)) : NULL;
}

char *dg_format(dg_arena *arena, const char *format, ...)
{
    char usual[USUAL_SIZE];
    dg_buffer buffer = {.arena = arena, .data = usual, .capacity = sizeof usual};
    va_list arguments;
    va_start(arguments, format);
    dg_vappendf(&buffer, format, arguments);
    va_end(arguments);
    return dg_copy_text(arena, (dg_text){buffer.data, buffer.size});
}

char *dg_concat(dg_arena *arena, const char *first, const char *second, const char *third)
{
    char *joined = dg_alloc_raw(arena, strlen(first) + strlen(second) + strlen(third) + 1);
    stpcpy(stpcpy(stpcpy(joined, first), second), third);
    return joined;
}

char *dg_numbered(dg_arena *arena, dg_text before, size_t number, const char *after)
{
    char room[DG_DIGITS_SIZE];
    dg_text digits = dg_digits_of((int64_t)number, room);
    char *joined = dg_alloc_raw(arena, before.size + digits.size + strlen(after) + 1);
    stpcpy(mempcpy(mempcpy(joined, before.data, before.size), digits.data, digits.size), after);
    return joined;
}

char *dg_base64(dg_arena *arena, dg_text bytes)
{
    char *encoded = dg_alloc_raw(arena, (bytes.size + 2) / 3 * 4 + 1);
    EVP_EncodeBlock((unsigned char *)encoded, (const unsigned char *)bytes.data, (int)bytes.size);
    return encoded;
}

bool dg_unbase64(dg_arena *arena, dg_text encoded, dg_text *bytes)
{
    unsigned char *decoded = dg_alloc(arena, encoded.size + 1);
    EVP_ENCODE_CTX *decoder = dg_allocated(EVP_ENCODE_CTX_new());
    int size = 0;
    int rest = 0;
    EVP_DecodeInit(decoder);
    bool valid = EVP_DecodeUpdate(decoder, decoded, &size, (const unsigned char *)encoded.data,
                                  (int)encoded.size) >= 0 &&
                 EVP_DecodeFinal(decoder, decoded + size, &rest) >= 0;
    EVP_ENCODE_CTX_free(decoder);
    *bytes = (dg_text){(const char *)decoded, (size_t)size + (size_t)rest};
    return valid;
}

void dg_buffer_grow(dg_buffer *buffer, size_t size)
{
    size_t old = buffer->capacity;
    buffer->capacity = 2 * old + size + FIRST_CAPACITY;
    if (buffer->is_sole) {
        buffer->data = dg_enlarge(buffer->arena, buffer->data, old, buffer->capacity);
    } else {
        char *grown = dg_alloc_raw(buffer->arena, buffer->capacity);
        buffer->data = buffer->data ? memcpy(grown, buffer->data, buffer->size) : grown;
    }
}

void dg_append_text(dg_buffer *buffer, dg_text text)
{
    if (text.size)
        memcpy(dg_buffer_reserve(buffer, text.size), text.data, text.size);
    buffer->size += text.size;
}

void dg_vappendf(dg_buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char usual[USUAL_FORMATTED_SIZE];
    size_t size = (size_t)vsnprintf(usual, sizeof usual, format, arguments);
    char *end = dg_buffer_reserve(buffer, size);
    if (size < sizeof usual)
        memcpy(end, usual, size + 1);
    else
        (void)vsnprintf(end, size + 1, format, again);
    buffer->size += size;
    va_end(again);
}

void dg_appendf(dg_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dg_vappendf(buffer, format, arguments);
    va_end(arguments);
}

const char *dg_buffer_string(dg_buffer *buffer)
{
    *dg_buffer_reserve(buffer, 0) = '\0';
    return buffer->data;
}

const char *dg_pairs_get(const dg_pairs *pairs, const char *name)
{
    DG_EACH (pair, *pairs)
        if (dg_same(pair->name, name))
            return pair->value;
    return NULL;
}
