#include "wire/url.h"

#include <event2/http.h>
#include <stdlib.h>

static const char BLANKS[] = " \t";

void dg_append_url_text(dg_buffer *url, const char *text)
{
    char *escaped = dg_allocated(evhttp_uriencode(text, -1, false));
    dg_append(url, escaped);
    free(escaped);
}

void dg_append_parameter(dg_buffer *query, const char *name, const char *value)
{
    dg_append(query, query->size ? "&" : "");
    dg_append_url_text(query, name);
    dg_append(query, "=");
    dg_append_url_text(query, value);
}

static dg_text unescaped(dg_arena *arena, dg_text escaped, bool plus_is_space)
{
    size_t size = 0;
    char *bytes =
        dg_allocated(evhttp_uridecode(dg_copy_text(arena, escaped), plus_is_space, &size));
    dg_text text = {dg_copy_text(arena, (dg_text){bytes, size}), size};
    free(bytes);
    return text;
}

dg_text dg_form_text(dg_arena *arena, dg_text escaped)
{
    return unescaped(arena, escaped, true);
}

static const char *if_text(dg_text bytes)
{
    return bytes.size && dg_is_text(bytes) ? bytes.data : NULL;
}

const char *dg_link_parameter(dg_arena *arena, const char *link, const char *name)
{
    const char *prefix = dg_concat(arena, name, "=", "");
    for (const char *each = strchr(link, '?'); each; each = strchr(each, '&')) {
        const char *value = dg_after(++each, prefix);
        if (value)
            return if_text(dg_form_text(arena, (dg_text){value, strcspn(value, "&#")}));
    }
    return NULL;
}

const char *dg_link_last_segment(dg_arena *arena, const char *link)
{
    size_t end = strcspn(link, "?#");
    while (end && link[end - 1] == '/')
        end--;
    const char *slash = memrchr(link, '/', end);
    const char *start = slash ? slash + 1 : link;
    return if_text(unescaped(arena, (dg_text){start, (size_t)(link + end - start)}, false));
}

/* Takes a token or a quoted string, and the blanks around it. */
static dg_text take_word(const char **rest)
{
    const char *start = *rest + strspn(*rest, BLANKS), *end = NULL;
    bool is_quoted = *start == '"';
    if (is_quoted)
        for (end = ++start; *end && *end != '"';)
            end += *end == '\\' && end[1] ? 2 : 1;
    else
        end = start + strcspn(start, "=;, \t");
    *rest = end + (is_quoted && *end);
    *rest += strspn(*rest, BLANKS);
    return (dg_text){start, (size_t)(end - start)};
}

/* Takes one link's parameters. */
static bool take_is_next(dg_arena *arena, const char **rest)
{
    bool is_next = false;
    for (*rest += strspn(*rest, BLANKS); **rest == ';';) {
        ++*rest;
        dg_text name = take_word(rest);
        if (**rest != '=')
            continue;
        ++*rest;
        dg_text value = take_word(rest);
        if (name.size == 3 && !strncasecmp(name.data, "rel", 3) &&
            strcasestr(dg_concat(arena, " ", dg_copy_text(arena, value), " "), " next "))
            is_next = true;
    }
    return is_next;
}

const char *dg_link_next(dg_arena *arena, const char *header)
{
    for (const char *start; (start = strchr(header, '<')) && (header = strchr(start, '>'));) {
        dg_text target = {start + 1, (size_t)(header++ - start - 1)};
        if (take_is_next(arena, &header))
            return target.size ? dg_copy_text(arena, target) : NULL;
    }
    return NULL;
}
