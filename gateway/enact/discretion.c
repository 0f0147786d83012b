#include "enact/discretion.h"

#include "enact/ids.h"

#include <ctype.h>

/* A dot counts only inside a word, as in an address. */
static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '-' || text[length] == '_' ||
           (text[length] == '.' && isalnum((unsigned char)text[length + 1])))
        length++;
    return length;
}

static bool is_anothers(const dg_site *site, const dg_user *user, dg_text word, dg_arena *arena)
{
    if (strspn(word.data, "0123456789") >= word.size)
        return false;
    const char *id = dg_id_extend(arena, site->account->name, dg_copy_text(arena, word));
    DG_EACH (kind, site->engine->hub->categories) {
        const dg_note *note =
            (*kind)->initial_state ? dg_overlay_find(site->overlay, *kind, id) : NULL;
        if (note && note->row.owner && !dg_user_owns(user, site->account->config, note->row.owner))
            return true;
    }
    return false;
}

const char *dg_conceal_others(const dg_site *site, const dg_user *user, const char *text,
                              dg_arena *arena)
{
    dg_buffer told = {.arena = arena};
    while (*text) {
        size_t length = word_length(text);
        dg_text word = {text, length ? length : 1};
        bool concealed = length && is_anothers(site, user, word, arena);
        dg_append_text(&told, concealed ? dg_text_of("(another's)") : word);
        text += word.size;
    }
    return dg_buffer_string(&told);
}
