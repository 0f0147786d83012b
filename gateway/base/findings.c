#include "base/findings.h"

#include <ctype.h>

enum {
    LONGEST_NAME = 96
};

static _Thread_local dg_findings *gathered;

void dg_findings_gather(dg_findings *findings)
{
    gathered = findings;
}

bool dg_tolerate(const dg_error *error)
{
    if (gathered && !dg_strings_have(&gathered->messages, error->message))
        DG_PUSH(gathered->arena, gathered->messages, dg_copy(gathered->arena, error->message));
    return gathered;
}

bool dg_has_tolerated(void)
{
    return gathered && gathered->messages.count;
}

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* In insertions, deletions, changes and swaps of neighbours, whatever the case. */
static size_t distance_between(dg_text a, dg_text b)
{
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.size; j++) {
            row[j] = !i || !j ? i + j
                              : least(least(above[j], row[j - 1]) + 1,
                                      above[j - 1] + !alike(a.data[i - 1], b.data[j - 1]));
            if (i > 1 && j > 1 && alike(a.data[i - 1], b.data[j - 2]) &&
                alike(a.data[i - 2], b.data[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.size % 3][b.size];
}

void dg_guess_consider(dg_guess *guess, const char *name)
{
    dg_text written = guess->written;
    if (written.size > LONGEST_NAME || strlen(name) > LONGEST_NAME || dg_text_is(written, name))
        return;
    size_t distance = distance_between(written, dg_text_of(name));
    if (distance <= (written.size + 2) / 3 && (!guess->best || distance < guess->distance)) {
        guess->best = name;
        guess->distance = distance;
    }
}

bool dg_suggest(dg_error *error, const dg_guess *guess)
{
    return guess->best &&
           dg_fail(error, error->cause, "%s; did you mean %s?", error->message, guess->best);
}
