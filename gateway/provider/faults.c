#include "provider/faults.h"

enum {
    INVALID,
    MISSING,
    CONFLICT,
    DENIED,
    QUOTA,
    THROTTLED,
    CAPACITY,
    CREDENTIALS,
    UNCERTAIN
};

static const dg_fault_meaning MEANINGS[] = {
    [INVALID] = {"invalid", DG_INVALID, false},
    [MISSING] = {"missing", DG_MISSING, false},
    [CONFLICT] = {"conflict", DG_CONFLICT, false},
    [DENIED] = {"denied", DG_FORBIDDEN, false},
    [QUOTA] = {"quota", DG_QUOTA, false},
    [THROTTLED] = {"throttled", DG_THROTTLED, false},
    [CAPACITY] = {"capacity", DG_UNAVAILABLE, false},
    [CREDENTIALS] = {"credentials", DG_UPSTREAM, false},
    [UNCERTAIN] = {"uncertain", DG_UPSTREAM, true},
};

static const dg_word WORDS[] = {{"means", DG_TAKES_TEXT, DG_REQUIRED},
                                {"code", DG_TAKES_TEXT, DG_REPEATED},
                                {"saying", DG_TAKES_TEXT, DG_REPEATED},
                                {0}};

static const dg_fault_meaning *meaning_in(dg_entry entry, dg_error *error)
{
    dg_buffer names = {.arena = entry.arena};
    for (size_t i = 0; i < DG_COUNT(MEANINGS); i++) {
        if (dg_same(MEANINGS[i].name, dg_entry_text(entry, "means")))
            return &MEANINGS[i];
        dg_appendf(&names, "%s%s", i ? ", " : "", MEANINGS[i].name);
    }
    dg_fail_at(error, dg_entry_place(entry, "means"), "dg:means takes one of %s",
               dg_buffer_string(&names));
    return NULL;
}

bool dg_fault_classes_read(dg_arena *arena, const dg_turtle *document, dg_fault_classes *classes,
                           dg_error *error)
{
    dg_entries entries = dg_entries_of(arena, document, "Error");
    DG_EACH (entry, entries) {
        const dg_fault_meaning *meaning =
            dg_entry_check(*entry, WORDS, error) ? meaning_in(*entry, error) : NULL;
        if (!meaning)
            return false;
        DG_PUSH(arena, *classes,
                {dg_entry_texts(*entry, "code"), dg_entry_texts(*entry, "saying"), meaning});
    }
    return true;
}

/* A bare 404 is not "missing": it more likely comes from a wrong endpoint, and must never read as
 * a machine that is gone. */
static int meaning_of_status(int status, bool has_code)
{
    if (status == 429)
        return THROTTLED;
    if (status == 401)
        return CREDENTIALS;
    if (status == 413 || status == 414 || status == 431) /* too large to have been read */
        return INVALID;
    if (status >= 500 || !has_code)
        return UNCERTAIN;
    return status == 403 ? DENIED : status == 409 ? CONFLICT : INVALID;
}

const dg_fault_meaning *dg_fault_meaning_of(const dg_fault_classes *classes, const char *code,
                                            const char *message, int status)
{
    DG_EACH (class, *classes)
        if (dg_strings_match(&class->codes, code) &&
            (!class->messages.count || dg_strings_match(&class->messages, message)))
            return class->meaning;
    return &MEANINGS[meaning_of_status(status, *code)];
}
