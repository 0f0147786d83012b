/* The calls that came with a token, so that a repeat makes nothing more. Changes are staged for the
 * caller's next commit. */
#ifndef DG_REVERSE_TOKENS_H
#define DG_REVERSE_TOKENS_H

#include "reverse/call.h"

typedef enum {
    DG_FIRST_CALL,
    DG_REPEATED_CALL, /* it now has what the first made */
    DG_ALTERED_CALL,
} dg_repetition;

dg_repetition dg_token_recall(dg_served_call *call, const char *token);
void dg_token_remember(dg_served_call *call, const char *token);

/* What the keys of the call's orders start with, so that a repeat joins those under way. */
const char *dg_token_stem(const dg_served_call *call, const char *token);

/* After what the call made has been deleted again: a repeat gets another stem. */
void dg_token_retry(dg_served_call *call, const char *token);

#endif
