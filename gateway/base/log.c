#include "base/log.h"

#include "base/json.h"
#include "base/utf8.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

enum {
    LONGEST_MESSAGE = 2047,
    LONGEST_VALUE = 440
};

static const char *const LEVELS[] = {
    [DG_INFO] = "info", [DG_WARNING] = "warning", [DG_ERROR] = "error"};

typedef struct {
    dg_arena *arena;
    dg_level level;
    const char *event, *request;
    const char *message; /* or NULL */
    const dg_log_field *fields;
} entry;

static dg_log_settings current;
static bool muted;

/* Whole lines, and no more than a pipe takes in one piece. */
static _Thread_local struct {
    char text[PIPE_BUF];
    size_t size;
} waiting;

void dg_log_configure(dg_log_settings settings)
{
    current = settings;
}

const dg_log_settings *dg_log_settings_now(void)
{
    return &current;
}

void dg_log_mute(void)
{
    muted = true;
}

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '%';
}

static void append_quoted(dg_buffer *line, const char *name, const char *text)
{
    dg_append(line, dg_concat(line->arena, " ", name, "=\""));
    for (size_t end = line->size + LONGEST_VALUE; *text && line->size < end;) {
        size_t plain = 0;
        while (line->size + plain < end && is_plain(text[plain]))
            plain++;
        if (plain)
            dg_append_text(line, (dg_text){text, plain});
        else
            dg_appendf(line, "%%%02X", (unsigned char)*text);
        text += plain ? plain : 1;
    }
    dg_append(line, *text ? "...\"" : "\"");
}

static const char *as_text(const entry *self, const char *second)
{
    dg_buffer line = {.arena = self->arena};
    const char *words = self->message ? self->message : self->event;
    dg_append(&line, dg_concat(self->arena, second, "Z ", ""));
    dg_append_text(&line, (dg_text){words, strnlen(words, LONGEST_MESSAGE)});
    for (size_t i = 0; i < line.size; i++)
        if (iscntrl((unsigned char)line.data[i]))
            line.data[i] = ' ';
    for (const dg_log_field *field = self->fields; field && field->name; field++)
        if (field->is_number)
            dg_appendf(&line, " %s=%g", field->name, field->number);
        else if (field->text)
            append_quoted(&line, field->name, field->text);
    if (self->request)
        append_quoted(&line, "request", self->request);
    return dg_buffer_string(&line);
}

static json_t *string_of(dg_arena *arena, const char *text, size_t longest)
{
    size_t size = strnlen(text, longest);
    while (size && dg_is_within_character(text[size]))
        size--;
    return json_string(
        dg_make_text(dg_format(arena, "%.*s%s", (int)size, text, text[size] ? "..." : "")));
}

static json_t *number_of(double number)
{
    return number == floor(number) ? json_integer((json_int_t)number) : json_real(number);
}

static const char *as_json(const entry *self, const char *second, long milliseconds)
{
    dg_arena *arena = self->arena;
    json_t *line = dg_allocated(
        json_pack("{ss ss ss so* so*}", "time", dg_format(arena, "%s.%03ldZ", second, milliseconds),
                  "level", LEVELS[self->level], "event", self->event, "request",
                  self->request ? string_of(arena, self->request, LONGEST_VALUE) : NULL, "message",
                  self->message ? string_of(arena, self->message, LONGEST_MESSAGE) : NULL));
    for (const dg_log_field *field = self->fields; field && field->name; field++)
        if (field->is_number || field->text)
            json_object_set_new(line, field->name,
                                field->is_number ? number_of(field->number)
                                                 : string_of(arena, field->text, LONGEST_MESSAGE));
    return dg_json_spell(arena, dg_json_keep(arena, line),
                         JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
}

/* Spelling it costs more than the rest of a line, so the last is kept. */
static const char *spell_second(time_t second)
{
    static _Thread_local time_t last;
    static _Thread_local char text[sizeof "2000-01-01T00:00:00"];
    if (second != last)
        (void)strftime(text, sizeof text, "%FT%T", gmtime_r(&second, &(struct tm){0}));
    last = second;
    return text;
}

void dg_log_flush(void)
{
    if (waiting.size)
        (void)fwrite(waiting.text, 1, waiting.size, stderr);
    waiting.size = 0;
}

static void write_line(const char *line)
{
    size_t size = strlen(line);
    if (waiting.size + size > sizeof waiting.text)
        dg_log_flush();
    if (size > sizeof waiting.text) {
        (void)fputs(line, stderr);
        return;
    }
    memcpy(waiting.text + waiting.size, line, size);
    waiting.size += size;
}

/* Frees the entry's arena. */
static void put(const entry *self)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const char *second = spell_second(now.tv_sec);
    const char *line =
        current.json ? as_json(self, second, now.tv_nsec / 1000000) : as_text(self, second);
    if (!muted)
        write_line(dg_concat(self->arena, line, "\n", ""));
    dg_arena_free(self->arena);
}

DG_PRINTF(2, 0) static void put_words(entry self, const char *format, va_list arguments)
{
    dg_buffer message = {.arena = self.arena = dg_arena_new()};
    dg_vappendf(&message, format, arguments);
    self.message = dg_buffer_string(&message);
    put(&self);
    dg_log_flush();
}

void dg_log_line(dg_level level, const char *event, const char *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_words((entry){.level = level, .event = event, .request = request}, format, arguments);
    va_end(arguments);
}

void dg_log_for_plugin(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_words((entry){.level = DG_WARNING, .event = "plugin"}, format, arguments);
    va_end(arguments);
}

void dg_log_fields_soon(const char *event, const char *request, const dg_log_field *fields)
{
    put(&(entry){dg_arena_new(), DG_INFO, event, request, NULL, fields});
}

void dg_log_fields(const char *event, const char *request, const dg_log_field *fields)
{
    dg_log_fields_soon(event, request, fields);
    dg_log_flush();
}
