/* The grammar of clauses, which rule files and actions share. */
#ifndef DG_RULES_PARSER_H
#define DG_RULES_PARSER_H

#include "rules/clause.h"
#include "rules/lexer.h"

enum {
    DG_MAX_CLAUSES = 64 /* in one rule or text, with those inside negations */
};

typedef struct {
    dg_lexer lexer;
    dg_scope *scope;
    size_t clauses; /* how many it has read */
} dg_parser;

/* A parser before its first token. Tokens go into `scratch`, and what it reads into the scope. */
dg_parser dg_parser_of(dg_arena *scratch, dg_scope *scope, const char *text, dg_place place,
                       dg_error *error);

/* Appends clauses from the present token up to the first that cannot start one. */
bool dg_parse_clauses(dg_parser *parser, dg_clauses *clauses);

#endif
