/* Requests that people keep in files. Host may be left out, and Content-Length is not heeded. */
#include "base/file.h"
#include "http/request.h"

#include <ctype.h>

typedef struct {
    char *rest;
    dg_place place; /* of the line last taken */
} lines;

static char *trim(char *text)
{
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]); end--)
        end[-1] = '\0';
    return text + strspn(text, " \t");
}

/* NULL past the end. */
static char *take_line(lines *file)
{
    char *line = strsep(&file->rest, "\n");
    file->place.line++;
    return line ? trim(line) : NULL;
}

/* METHOD TARGET [HTTP/VERSION]; returns the target. */
static const char *read_request_line(dg_exchange *exchange, char *line)
{
    char *rest = NULL;
    exchange->method = strtok_r(line, " \t", &rest);
    const char *target = strtok_r(NULL, " \t", &rest);
    const char *version = strtok_r(NULL, " \t", &rest);
    bool valid = !line[strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")] &&
                 (!version || dg_after(version, "HTTP/")) && !strtok_r(NULL, " \t", &rest);
    return valid ? target : NULL;
}

static bool read_headers(dg_exchange *exchange, lines *file, dg_error *error)
{
    for (char *line = take_line(file); line && *line; line = take_line(file)) {
        const char *name = strsep(&line, ":");
        if (!line || !*name || strpbrk(name, " \t"))
            return dg_fail_at(error, file->place,
                              "expected 'Name: value', or a blank line before the body");
        DG_PUSH(exchange->arena, exchange->headers, (dg_pair){name, trim(line)});
    }
    if (!dg_exchange_header(exchange, "Host"))
        DG_PUSH(exchange->arena, exchange->headers, (dg_pair){"Host", "localhost"});
    return true;
}

static bool read_request(dg_exchange *exchange, lines *file, dg_error *error)
{
    char *line = take_line(file);
    while (!*line && file->rest)
        line = take_line(file);
    dg_place start = file->place;
    const char *target = read_request_line(exchange, line);
    if (!target)
        return dg_fail_at(error, start, "expected a request line, such as 'GET /-/ HTTP/1.1'");
    if (!read_headers(exchange, file, error))
        return false;
    if (file->rest)
        exchange->body = dg_text_of(file->rest);
    return dg_request_locate(exchange, target, error) ||
           dg_fail_at(error, start, "%s", error->message);
}

dg_exchange *dg_exchange_parse(const char *text, dg_place place, dg_error *error)
{
    dg_exchange *exchange = dg_exchange_new();
    lines file = {dg_copy(exchange->arena, text), {place.file, place.line - 1}};
    if (read_request(exchange, &file, error))
        return exchange;
    dg_arena_free(exchange->arena);
    return NULL;
}

dg_exchange *dg_exchange_read(const char *path, dg_error *error)
{
    dg_arena *scratch = dg_arena_new();
    const char *text = dg_read_file(scratch, path, error);
    dg_exchange *exchange = text ? dg_exchange_parse(text, (dg_place){path, 1}, error) : NULL;
    dg_arena_free(scratch);
    return exchange;
}
