/* Errors: a cause that code can act on, and a sentence for a person. A function that can fail takes
 * a `dg_error *` last and returns false or NULL after filling it. */
#ifndef DG_BASE_ERROR_H
#define DG_BASE_ERROR_H

#include "base/text.h"

typedef enum {
    DG_OK,
    DG_INVALID,     /* the input is wrong */
    DG_FORBIDDEN,   /* the caller may not do this */
    DG_MISSING,     /* no such thing */
    DG_CONFLICT,    /* not in the present state */
    DG_TOO_LARGE,   /* past a stated limit */
    DG_QUOTA,       /* past the account's allowance */
    DG_THROTTLED,   /* too fast; later may work */
    DG_UNAVAILABLE, /* no room, or not reachable; nothing was done */
    DG_UPSTREAM,    /* the provider failed, or refused the gateway's credentials */
    DG_TIMEOUT,     /* the provider took too long */
    DG_INTERNAL,
} dg_cause;

enum {
    DG_MESSAGE_SIZE = 1024
};

typedef struct {
    dg_cause cause;
    char message[DG_MESSAGE_SIZE];
} dg_error;

/* These return false, so that `return dg_fail(...)` reports and fails in one line. Their arguments
 * may point into the error's old message. */
bool dg_fail(dg_error *error, dg_cause cause, const char *format, ...) DG_PRINTF(3, 4);

/* A place in a file that a user wrote. Line 0 means the file as a whole. */
typedef struct {
    const char *file;
    int line;
} dg_place;

/* DG_INVALID, as "FILE:LINE: message". */
bool dg_fail_at(dg_error *error, dg_place place, const char *format, ...) DG_PRINTF(3, 4);

#endif
