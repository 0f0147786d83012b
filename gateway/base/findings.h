/* Findings: for telling an author all that is wrong with some files at once, and what was probably
 * meant. A loader asks dg_tolerate wherever it could go on after an error. */
#ifndef DG_BASE_FINDINGS_H
#define DG_BASE_FINDINGS_H

#include "base/error.h"

/* Start with `dg_findings findings = {.arena = arena}`. */
typedef struct {
    dg_arena *arena;
    dg_strings messages;
} dg_findings;

/* From now on, errors that this thread tolerates go there. NULL ends that. */
void dg_findings_gather(dg_findings *findings);

/* If findings are being gathered, adds the error unless it is there already, and returns true: the
 * caller goes on without the faulty part. Otherwise false. */
bool dg_tolerate(const dg_error *error);

/* Whether some error has been tolerated, so that what is loaded has gaps. */
bool dg_has_tolerated(void);

/* The search for the name that was meant. Start with `written` set and the rest zero. */
typedef struct {
    dg_text written;
    const char *best; /* NULL while none is close */
    size_t distance;
} dg_guess;

void dg_guess_consider(dg_guess *guess, const char *name);

/* Ends the error's message with "; did you mean NAME?", if one was close. Returns false. */
bool dg_suggest(dg_error *error, const dg_guess *guess);

#endif
