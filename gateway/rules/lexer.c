#include "rules/lexer.h"

#define SPACE " \t\r\n"
#define BRACKETS "()[]"

char dg_lexer_peek(dg_lexer *lexer)
{
    int line = lexer->place.line;
    for (;; lexer->rest++) {
        if (*lexer->rest == '#' || dg_after(lexer->rest, "//"))
            lexer->rest += strcspn(lexer->rest, "\r\n");
        /* What is missing at the end is missing after the last token, not on the last line. */
        if (!*lexer->rest)
            return '\0';
        if (!strchr(SPACE ",", *lexer->rest))
            break;
        line += *lexer->rest == '\n';
    }
    lexer->place.line = line;
    return *lexer->rest;
}

static bool lex_string(dg_lexer *lexer)
{
    static const char LETTERS[] = "nrt\\'\"";
    static const char MEANINGS[] = "\n\r\t\\'\"";
    dg_buffer text = {.arena = lexer->arena};
    const char *at = lexer->rest + 1;
    for (; *at != *lexer->rest; at++) {
        if (!*at || *at == '\n')
            return dg_fail_at(lexer->error, lexer->place, "a string lacks its closing quote");
        const char *meant = at;
        if (*at == '\\') {
            const char *letter = memchr(LETTERS, *++at, sizeof LETTERS - 1);
            if (!letter)
                return dg_fail_at(lexer->error, lexer->place,
                                  "a string has an unknown escape; write a backslash as \\\\");
            meant = &MEANINGS[letter - LETTERS];
        }
        dg_append_text(&text, (dg_text){meant, 1});
    }
    lexer->kind = DG_TOKEN_STRING;
    lexer->text = dg_buffer_string(&text);
    lexer->rest = at + 1;
    return true;
}

static bool take(dg_lexer *lexer, dg_token_kind kind, size_t size)
{
    lexer->kind = kind;
    lexer->text = dg_copy_text(lexer->arena, (dg_text){lexer->rest, size});
    lexer->rest += size;
    return true;
}

static bool lex_iri(dg_lexer *lexer)
{
    lexer->rest++;
    take(lexer, DG_TOKEN_IRI, strcspn(lexer->rest, SPACE ">"));
    if (*lexer->rest != '>')
        return dg_fail_at(lexer->error, lexer->place, "<%s lacks its closing >", lexer->text);
    lexer->rest++;
    return true;
}

bool dg_lex(dg_lexer *lexer)
{
    static const char *const MARKS[] = {"(", ")", "[", "]", ".", "->", "<->", "<-", "^^"};
    char first = dg_lexer_peek(lexer);
    if (!first)
        return take(lexer, DG_TOKEN_END, 0);
    if (first == '\'' || first == '"')
        return lex_string(lexer);
    for (size_t i = 0; i < DG_COUNT(MARKS); i++)
        if (dg_after(lexer->rest, MARKS[i]))
            return take(lexer, DG_TOKEN_WORD, strlen(MARKS[i]));
    if (first == '<')
        return lex_iri(lexer);
    return take(lexer, DG_TOKEN_WORD, strcspn(lexer->rest, SPACE BRACKETS ",'\"<"));
}

bool dg_lexer_expected(const dg_lexer *lexer, const char *what)
{
    if (lexer->kind == DG_TOKEN_END)
        return dg_fail_at(lexer->error, lexer->place, "expected %s, but the text ends", what);
    return dg_fail_at(lexer->error, lexer->place, "expected %s, but found '%s'", what, lexer->text);
}
