#include "author/example.h"

#include "base/file.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    dg_arena *arena;
    dg_example *example;
    char *rest;       /* of the file */
    char *line;       /* what is left of the present line */
    dg_place place;   /* of that line */
    size_t first_cue; /* of this file */
    dg_error *error;
} reader;

/* The next word of the line, in which '...' or "..." may hold spaces; NULL at its end. */
static char *take_word(reader *in)
{
    char *word = in->line += strspn(in->line, " \t");
    char *end = word;
    if (!*word)
        return NULL;
    for (char quote = 0; *in->line && (quote || !isblank((unsigned char)*in->line)); in->line++) {
        if (quote ? *in->line == quote : *in->line == '\'' || *in->line == '"')
            quote = (char)(quote ? 0 : *in->line);
        else
            *end++ = *in->line;
    }
    in->line += *in->line != '\0';
    *end = '\0';
    return word;
}

static char *take_line(reader *in)
{
    char *line = strsep(&in->rest, "\n");
    in->place.line++;
    for (char *end = line + strlen(line); end > line && isspace((unsigned char)end[-1]); end--)
        end[-1] = '\0';
    return line;
}

/* The indented lines that follow, without the first one's indentation; or NULL. */
static const char *take_block(reader *in)
{
    dg_buffer block = {.arena = in->arena};
    size_t indent = 0, size = 0;
    while (in->rest && isspace((unsigned char)*in->rest)) {
        const char *line = take_line(in);
        size_t own = strspn(line, " \t");
        indent = indent ? indent : own;
        if (*line || size)
            dg_appendf(&block, "%s\n", line + (own < indent ? own : indent));
        size = *line ? block.size : size;
    }
    return size ? dg_copy_text(in->arena, (dg_text){block.data, size}) : NULL;
}

static bool expected(const reader *in, const char *form)
{
    return dg_fail_at(in->error, in->place, "expected %s", form);
}

static bool read_pairs(reader *in, dg_pairs *pairs, bool *is_partial)
{
    for (char *word; (word = take_word(in));) {
        const char *name = strsep(&word, "=");
        if (is_partial && dg_same(name, "..."))
            *is_partial = true;
        else if (word && *name)
            DG_PUSH(in->arena, *pairs, {name, word});
        else
            return dg_fail_at(in->error, in->place, "expected Name=value, but found '%s'", name);
    }
    return true;
}

static bool read_status(reader *in, dg_cue *cue)
{
    const char *word = take_word(in);
    cue->status = word && strlen(word) == 3 && strspn(word, "0123456789") == 3
                      ? (int)strtol(word, NULL, 10)
                      : 0;
    return cue->status || expected(in, "an HTTP status, such as 200");
}

static bool read_setting(reader *in, dg_settings *settings)
{
    dg_setting setting = {.name = take_word(in), .place = in->place};
    setting.value = take_word(in);
    if (!setting.value || take_word(in))
        return expected(in, "a name and one value");
    DG_EACH (earlier, *settings)
        if (dg_same(earlier->name, setting.name)) {
            *earlier = setting;
            return true;
        }
    DG_PUSH(in->arena, *settings, setting);
    return true;
}

static bool read_cue(reader *in, dg_cue_kind kind)
{
    dg_cue cue = {kind, in->place, .is_partial = kind != DG_CUE_CALL};
    if (kind == DG_CUE_ANSWER) {
        if (!read_status(in, &cue))
            return false;
    } else {
        cue.subject = kind == DG_CUE_REQUEST ? strsep(&in->line, "\n") : take_word(in);
        if (!cue.subject || !*cue.subject)
            return expected(in, kind == DG_CUE_REQUEST ? "a method and a path"
                                : kind == DG_CUE_LOGIN ? "a URL"
                                                       : "an operation");
        if (in->line && !read_pairs(in, &cue.inputs, &cue.is_partial))
            return false;
    }
    cue.text = take_block(in);
    DG_PUSH(in->arena, in->example->cues, cue);
    return true;
}

/* `sent` and `reply` say more of the call, read or login before them. */
static bool read_addition(reader *in, bool is_reply)
{
    dg_example *example = in->example;
    dg_cue *cue =
        example->cues.count > in->first_cue ? &example->cues.items[example->cues.count - 1] : NULL;
    if (!cue || cue->kind == DG_CUE_REQUEST || cue->kind == DG_CUE_ANSWER || cue->text ||
        cue->status)
        return expected(in, "a call, read or login before this, with no reply yet");
    if (!is_reply)
        DG_PUSH(in->arena, cue->sent, in->line + strspn(in->line, " \t"));
    else if (!read_status(in, cue) || !read_pairs(in, &cue->headers, NULL))
        return false;
    cue->text = take_block(in);
    return true;
}

static bool read_statement(reader *in, const char *word)
{
    static const char *const WORDS[] = {[DG_CUE_REQUEST] = "request",
                                        [DG_CUE_CALL] = "call",
                                        [DG_CUE_READ] = "read",
                                        [DG_CUE_LOGIN] = "login",
                                        [DG_CUE_ANSWER] = "answer"};
    for (dg_cue_kind kind = 0; kind < DG_COUNT(WORDS); kind++)
        if (dg_same(word, WORDS[kind]))
            return read_cue(in, kind);
    if (dg_same(word, "sent") || dg_same(word, "reply"))
        return read_addition(in, dg_same(word, "reply"));
    if (dg_same(word, "set") || dg_same(word, "image"))
        return read_setting(in,
                            dg_same(word, "set") ? &in->example->settings : &in->example->images);
    return dg_fail_at(in->error, in->place,
                      "expected request, call, read, login, sent, reply, answer, set or image, but "
                      "found '%s'; indent the lines of a body",
                      word);
}

/* Each request has one answer, and its calls lie between the two. */
static bool check_order(const reader *in)
{
    const dg_cue *open = NULL;
    DG_EACH (cue, in->example->cues) {
        if (cue->kind == DG_CUE_REQUEST && open)
            break;
        if (!open && (cue->kind == DG_CUE_CALL || cue->kind == DG_CUE_ANSWER))
            return dg_fail_at(in->error, cue->place, "expected a request before this");
        if (cue->kind == DG_CUE_REQUEST || cue->kind == DG_CUE_ANSWER)
            open = cue->kind == DG_CUE_REQUEST ? cue : NULL;
    }
    return !open || dg_fail_at(in->error, open->place, "this request needs an answer after it");
}

bool dg_example_read(dg_arena *arena, const char *path, dg_example *example, dg_error *error)
{
    reader in = {arena,
                 example,
                 dg_read_file(arena, path, error),
                 .place.file = path,
                 .first_cue = example->cues.count,
                 .error = error};
    if (!in.rest)
        return false;
    for (char *end = in.rest; (end = strchr(end, '\r')); end++)
        *end = end[1] == '\n' ? ' ' : '\n';
    while (in.rest) {
        in.line = take_line(&in);
        const char *word = take_word(&in);
        if (word && *word != '#' && !read_statement(&in, word))
            return false;
    }
    return check_order(&in);
}
