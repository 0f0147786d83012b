#include "enact/discretion.h"

#include "enact/ids.h"

#include <ctype.h>
#include <strings.h>

typedef struct {
    const dg_site *site;
    const dg_user *user;
    dg_arena *arena;
} reader;

/* A dot counts only inside a word, as in an address. */
static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '-' || text[length] == '_' ||
           (text[length] == '.' && isalnum((unsigned char)text[length + 1])))
        length++;
    return length;
}

static bool names_class(const dg_mapping *mapping, const dg_category *kind, dg_text word)
{
    const char *hash =
        strrchr(dg_spelling(mapping->terms, mapping->support[kind->index].class), '#');
    return hash && strlen(hash + 1) == word.size && !strncasecmp(hash + 1, word.data, word.size);
}

static bool is_anothers(const reader *self, dg_text previous, dg_text word)
{
    const dg_account *account = self->site->account;
    bool is_number = strspn(word.data, "0123456789") >= word.size;
    const char *id = dg_id_extend(self->arena, account->name, dg_copy_text(self->arena, word));
    DG_EACH (kind, self->site->engine->hub->categories) {
        const dg_note *note =
            (*kind)->initial_state ? dg_overlay_find(self->site->overlay, *kind, id) : NULL;
        if (note && note->row.owner &&
            !dg_user_owns(self->user, account->config, note->row.owner) &&
            (!is_number || names_class(account->mapping, *kind, previous)))
            return true;
    }
    return false;
}

/* Where `text` is the " PROPERTY 'VALUE'" of a fact about another's resource, tells it without the
 * value, which may be that one's id or name. Returns the rest. */
static const char *conceal_value(const char *text, dg_buffer *told)
{
    const char *value = *text == ' ' ? text + 1 + strcspn(text + 1, " \n") : text;
    if (!dg_after(value, " '") || !memchr(text, ':', (size_t)(value - text)))
        return text;
    dg_append_text(told, (dg_text){text, (size_t)(value - text)});
    dg_append(told, " [hidden]");
    for (text = value + strlen(" '"); *text && *text != '\''; text++)
        text += *text == '\\' && text[1];
    return text + (*text == '\'');
}

const char *dg_conceal_others(const dg_site *site, const dg_user *user, const char *text,
                              dg_arena *arena)
{
    const reader self = {site, user, arena};
    dg_buffer told = {.arena = arena};
    dg_text previous = dg_text_of("");
    while (*text) {
        dg_text word = {text, word_length(text)};
        dg_text piece = {text, word.size ? word.size : 1};
        bool concealed = word.size && is_anothers(&self, previous, word);
        dg_append_text(&told, concealed ? dg_text_of("(another's)") : piece);
        if (!strchr(" #[", *text))
            previous = word;
        text = concealed ? conceal_value(text + piece.size, &told) : text + piece.size;
    }
    return dg_buffer_string(&told);
}
