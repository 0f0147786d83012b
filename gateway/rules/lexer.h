/* Splits rule text into tokens. Commas, white space and comments only separate them. */
#ifndef DG_RULES_LEXER_H
#define DG_RULES_LEXER_H

#include "base/error.h"

typedef enum {
    DG_TOKEN_END,
    DG_TOKEN_WORD, /* a name, variable, number, arrow, bracket or full stop */
    DG_TOKEN_STRING,
    DG_TOKEN_IRI,
} dg_token_kind;

typedef struct {
    dg_arena *arena;
    dg_error *error;
    const char *rest;
    dg_place place; /* of the present token */
    dg_token_kind kind;
    const char *text; /* without quotes, escapes or angle brackets */
} dg_lexer;

/* Moves to the next token. */
bool dg_lex(dg_lexer *lexer);

/* The character that the next token starts with, or NUL. Moves the place there. */
char dg_lexer_peek(dg_lexer *lexer);

static inline bool dg_lexer_at(const dg_lexer *lexer, const char *word)
{
    return lexer->kind == DG_TOKEN_WORD && dg_same(lexer->text, word);
}

/* Fails with "expected WHAT, but found" the present token. */
bool dg_lexer_expected(const dg_lexer *lexer, const char *what);

#endif
