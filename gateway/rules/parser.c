#include "rules/parser.h"

#include "base/findings.h"
#include "graph/literal.h"
#include "rules/builtins.h"

#include <ctype.h>

enum {
    MAX_SCOPE_VARIABLES = 1024
};

#define FAIL(parser, ...) dg_fail_at((parser)->lexer.error, (parser)->lexer.place, __VA_ARGS__)

/* As in Jena, an IRI of a common scheme needs no angle brackets. */
static const dg_pair PREDEFINED[] = {
    {"rdf", DG_RDF},   {"rdfs", DG_RDFS},
    {"xsd", DG_XSD},   {"owl", "http://www.w3.org/2002/07/owl#"},
    {"http", "http:"}, {"https", "https:"},
    {"urn", "urn:"},
};

dg_parser dg_parser_of(dg_arena *scratch, dg_scope *scope, const char *text, dg_place place,
                       dg_error *error)
{
    return (dg_parser){{.arena = scratch, .error = error, .rest = text, .place = place}, scope, 0};
}

/* The latest declaration wins. */
static const char *namespace_of(const dg_pairs *declared, dg_text prefix)
{
    for (size_t i = declared ? declared->count : 0; i--;)
        if (dg_text_is(prefix, declared->items[i].name))
            return declared->items[i].value;
    for (size_t i = 0; i < DG_COUNT(PREDEFINED); i++)
        if (dg_text_is(prefix, PREDEFINED[i].name))
            return PREDEFINED[i].value;
    return NULL;
}

static bool refuse_prefix(const dg_parser *parser, dg_text prefix)
{
    dg_guess guess = {.written = prefix};
    for (size_t i = 0; parser->scope->prefixes && i < parser->scope->prefixes->count; i++)
        dg_guess_consider(&guess, parser->scope->prefixes->items[i].name);
    for (size_t i = 0; i < DG_COUNT(PREDEFINED); i++)
        dg_guess_consider(&guess, PREDEFINED[i].name);
    return FAIL(parser, "the prefix of %s is not declared; %s", parser->lexer.text,
                guess.best ? dg_format(parser->lexer.arena, "did you mean %s?", guess.best)
                           : "declare it with @prefix at the top of the file");
}

/* The IRI that the present token names, or NULL. */
static const char *read_iri(const dg_parser *parser)
{
    const dg_lexer *token = &parser->lexer;
    if (token->kind == DG_TOKEN_IRI)
        return token->text;
    const char *colon = token->kind == DG_TOKEN_WORD ? strchr(token->text, ':') : NULL;
    if (!colon) {
        dg_lexer_expected(token, "a ?variable, a prefixed:name, an <IRI>, a 'string' or a number");
        return NULL;
    }
    dg_text prefix = {token->text, (size_t)(colon - token->text)};
    const char *namespace = namespace_of(parser->scope->prefixes, prefix);
    if (!namespace)
        refuse_prefix(parser, prefix);
    return namespace ? dg_format(token->arena, "%s%s", namespace, colon + 1) : NULL;
}

static dg_operand new_variable(dg_scope *scope, const char *name)
{
    DG_PUSH(scope->arena, scope->variables, name);
    return (dg_operand){.variable = (uint32_t)scope->variables.count - 1};
}

static bool read_variable(dg_parser *parser, dg_operand *operand)
{
    const dg_strings *known = &parser->scope->variables;
    const char *name = parser->lexer.text;
    if (!name[1])
        return FAIL(parser, "a variable needs a name after its ?");
    for (operand->variable = 0; operand->variable < known->count; operand->variable++)
        if (dg_same(known->items[operand->variable], name))
            return true;
    if (known->count >= MAX_SCOPE_VARIABLES)
        return FAIL(parser, "there are more than %d variables", MAX_SCOPE_VARIABLES);
    *operand = new_variable(parser->scope, dg_copy(parser->scope->arena, name));
    return true;
}

static bool read_number(dg_parser *parser, dg_term *term)
{
    const char *text = parser->lexer.text;
    dg_terms *terms = parser->scope->terms;
    *term = dg_typed_literal(terms, text, strpbrk(text, ".eE") ? DG_XSD "double" : DG_XSD "long");
    return dg_kind_of(terms, *term) != DG_LITERAL ||
           FAIL(parser, "%s is not a number, or is too large; quote a string", text);
}

static bool read_literal(dg_parser *parser, dg_term *term)
{
    dg_lexer *lexer = &parser->lexer;
    const char *text = lexer->text;
    const char *datatype = DG_XSD "string";
    if (dg_after(lexer->rest, "^^")) {
        lexer->rest += 2;
        datatype = dg_lex(lexer) ? read_iri(parser) : NULL;
    }
    *term = datatype ? dg_typed_literal(parser->scope->terms, text, datatype) : DG_NONE;
    return *term != DG_NONE;
}

/* Stays on the operand's last token. */
static bool read_operand(dg_parser *parser, dg_operand *operand)
{
    const dg_lexer *token = &parser->lexer;
    const char *word = token->kind == DG_TOKEN_WORD ? token->text : "";
    *operand = (dg_operand){0};
    if (token->kind == DG_TOKEN_STRING)
        return read_literal(parser, &operand->constant);
    if (*word == '?')
        return read_variable(parser, operand);
    if (isdigit((unsigned char)word[*word == '-']))
        return read_number(parser, &operand->constant);
    if (isalpha((unsigned char)*word) && *token->rest == '(' && !strchr(word, ':'))
        return FAIL(parser,
                    "%s(...) is a functor, and these are not supported; "
                    "name the value with makeSkolem and give it properties",
                    word);
    if (dg_same(word, "true") || dg_same(word, "false")) {
        operand->constant = dg_same(word, "true") ? DG_TRUE : DG_FALSE;
        return true;
    }
    const char *iri = read_iri(parser);
    operand->constant = iri ? dg_iri(parser->scope->terms, iri) : DG_NONE;
    return iri != NULL;
}

/* From an opening parenthesis to the closing one. */
static bool read_operands(dg_parser *parser, dg_clause *clause)
{
    dg_lexer *lexer = &parser->lexer;
    while (dg_lex(lexer)) {
        if (dg_lexer_at(lexer, ")"))
            return true;
        if (lexer->kind == DG_TOKEN_END ||
            (lexer->kind == DG_TOKEN_WORD &&
             (strchr("([]", *lexer->text) || strchr(lexer->text, '>'))))
            return dg_lexer_expected(lexer, "')'");
        dg_operand operand;
        if (!read_operand(parser, &operand))
            return false;
        DG_PUSH(parser->scope->arena, clause->operands, operand);
    }
    return false;
}

static bool read_pattern(dg_parser *parser, dg_clause *clause)
{
    return read_operands(parser, clause) &&
           (clause->operands.count == 3 ||
            dg_fail_at(parser->lexer.error, clause->place,
                       "a pattern has a subject, a predicate and an object, but this has %zu terms",
                       clause->operands.count));
}

static bool refuse_aggregates(const dg_clauses *clauses, const char *where, dg_error *error)
{
    DG_EACH (clause, *clauses)
        if (clause->kind == DG_AGGREGATE)
            return dg_fail_at(error, clause->place, "%s cannot be used %s", dg_builtin_name(clause),
                              where);
    return true;
}

static bool read_none(dg_parser *parser, dg_clause *clause)
{
    dg_lexer *lexer = &parser->lexer;
    clause->kind = DG_NEGATION;
    if (!dg_lex(lexer) || !dg_parse_clauses(parser, &clause->negated))
        return false;
    if (!clause->negated.count || !dg_lexer_at(lexer, ")"))
        return dg_lexer_expected(lexer, clause->negated.count ? "a clause or ')'" : "a clause");
    return refuse_aggregates(&clause->negated, "inside none", lexer->error);
}

/* Turns noValue(s, p, o) into none((s p o)). */
static void negate_operands(dg_parser *parser, dg_clause *clause)
{
    dg_arena *arena = parser->scope->arena;
    dg_clause pattern = {.kind = DG_PATTERN, .place = clause->place, .operands = clause->operands};
    if (pattern.operands.count == 2)
        DG_PUSH(arena, pattern.operands, new_variable(parser->scope, "?"));
    *clause = (dg_clause){.kind = DG_NEGATION, .place = clause->place, .builtin = clause->builtin};
    DG_PUSH(arena, clause->negated, pattern);
}

static bool read_call(dg_parser *parser, dg_clause *clause)
{
    dg_lexer *lexer = &parser->lexer;
    const char *name = lexer->text;
    if (dg_lexer_peek(lexer) != '(') {
        lexer->place = clause->place;
        return dg_lexer_expected(lexer, "a (pattern) or a built-in(...)");
    }
    clause->builtin = dg_builtin_find(name, clause->place, lexer->error);
    if (!clause->builtin || !dg_lex(lexer))
        return false;
    if (dg_same(name, "none"))
        return read_none(parser, clause);
    if (!read_operands(parser, clause) || !dg_builtin_prepare(parser->scope, clause, lexer->error))
        return false;
    if (clause->kind == DG_NEGATION)
        negate_operands(parser, clause);
    return true;
}

static bool gather_clauses(dg_parser *parser, dg_clauses *clauses)
{
    dg_lexer *lexer = &parser->lexer;
    while (dg_lexer_at(lexer, "(") ||
           (lexer->kind == DG_TOKEN_WORD && isalpha((unsigned char)*lexer->text))) {
        if (++parser->clauses > DG_MAX_CLAUSES)
            return FAIL(parser, "there are more than %d clauses", DG_MAX_CLAUSES);
        dg_clause clause = {.kind = DG_PATTERN, .place = lexer->place};
        if (!(dg_lexer_at(lexer, "(") ? read_pattern : read_call)(parser, &clause) ||
            !dg_lex(lexer))
            return false;
        DG_PUSH(lexer->arena, *clauses, clause);
    }
    return true;
}

bool dg_parse_clauses(dg_parser *parser, dg_clauses *clauses)
{
    bool parsed = gather_clauses(parser, clauses);
    DG_DETACH(parser->scope->arena, *clauses);
    return parsed;
}

static bool read_whole(dg_parser *parser, dg_clauses *clauses)
{
    if (!dg_lex(&parser->lexer) || !dg_parse_clauses(parser, clauses))
        return false;
    if (parser->lexer.kind != DG_TOKEN_END)
        return dg_lexer_expected(&parser->lexer, "a clause");
    return refuse_aggregates(clauses, "outside a rule", parser->lexer.error);
}

bool dg_clauses_parse(dg_scope *scope, const char *text, dg_place place, dg_clauses *clauses,
                      dg_error *error)
{
    dg_parser parser = dg_parser_of(dg_arena_new(), scope, text, place, error);
    bool parsed = read_whole(&parser, clauses);
    dg_arena_free(parser.lexer.arena);
    return parsed;
}

static bool read_assignment(dg_parser *parser, dg_assignment *assignment)
{
    dg_lexer *lexer = &parser->lexer;
    dg_text name = {lexer->rest, 0};
    while (isalnum((unsigned char)*lexer->rest) || (*lexer->rest && strchr("._-:*", *lexer->rest)))
        lexer->rest++;
    name.size = (size_t)(lexer->rest - name.data);
    if (!name.size || dg_lexer_peek(lexer) != '=')
        return FAIL(parser, "expected Name=value, but found '%.*s'", (int)strcspn(name.data, ",\n"),
                    name.data);
    lexer->rest++;
    assignment->name = dg_copy_text(parser->scope->arena, name);
    return dg_lex(lexer) && read_operand(parser, &assignment->value);
}

bool dg_assignments_parse(dg_scope *scope, const char *text, dg_place place,
                          dg_assignments *assignments, dg_error *error)
{
    dg_parser parser = dg_parser_of(dg_arena_new(), scope, text, place, error);
    bool parsed = true;
    while (parsed && dg_lexer_peek(&parser.lexer)) {
        dg_assignment assignment = {0};
        parsed = read_assignment(&parser, &assignment);
        if (parsed)
            DG_PUSH(scope->arena, *assignments, assignment);
    }
    dg_arena_free(parser.lexer.arena);
    return parsed;
}
