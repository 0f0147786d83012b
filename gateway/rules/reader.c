/* The grammar of rule files. */
#include "base/file.h"
#include "base/findings.h"
#include "rules/equivalence.h"
#include "rules/parser.h"

enum {
    MAX_PREFIXES = 1000
};

typedef struct {
    dg_parser parser;
    dg_pairs prefixes;
    dg_rule_list *forward, *backward;
} reading;

bool dg_rule_blame(const dg_rule *rule, dg_error *error)
{
    return dg_fail(error, error->cause, "%s (rule %s)", error->message, rule->name);
}

/* The present word without its final colon, or NULL if it has none. */
static const char *label_of(const dg_lexer *lexer)
{
    size_t size = strlen(lexer->text);
    if (lexer->kind != DG_TOKEN_WORD || lexer->text[size - 1] != ':')
        return NULL;
    return dg_copy_text(lexer->arena, (dg_text){lexer->text, size - 1});
}

static bool read_prefix(reading *state)
{
    dg_lexer *lexer = &state->parser.lexer;
    if (state->prefixes.count == MAX_PREFIXES)
        return dg_fail_at(lexer->error, lexer->place, "there are more than %d prefixes",
                          MAX_PREFIXES);
    if (!dg_lex(lexer))
        return false;
    const char *name = label_of(lexer);
    if (!name)
        return dg_lexer_expected(lexer, "a prefix and its colon");
    if (!dg_lex(lexer))
        return false;
    if (lexer->kind != DG_TOKEN_IRI)
        return dg_lexer_expected(lexer, "the prefix's <IRI>");
    DG_PUSH(lexer->arena, state->prefixes, {name, lexer->text});
    return dg_lexer_peek(lexer) != '.' || dg_lex(lexer);
}

static bool add_equivalence(reading *state, dg_rule rule)
{
    const dg_scope *scope = state->parser.scope;
    dg_error *error = state->parser.lexer.error;
    if (!state->backward)
        return dg_fail_at(error, rule.place, "this file's rules go one way; write -> for <->");
    dg_rule converse = rule;
    converse.body = rule.head;
    converse.head = rule.body;
    if (!dg_orient(scope, &rule, error) || !dg_orient(scope, &converse, error))
        return false;
    DG_PUSH(scope->arena, *state->forward, rule);
    DG_PUSH(scope->arena, *state->backward, converse);
    return true;
}

/* From the first clause to the `closer`. */
static bool read_sides(reading *state, dg_rule *rule, const char *closer)
{
    dg_lexer *lexer = &state->parser.lexer;
    if (!dg_parse_clauses(&state->parser, &rule->body))
        return false;
    if (dg_lexer_at(lexer, "<-"))
        return dg_fail_at(lexer->error, lexer->place,
                          "backward rules are not supported; write body -> head");
    bool both_ways = dg_lexer_at(lexer, "<->");
    if (!both_ways && !dg_lexer_at(lexer, "->"))
        return dg_lexer_expected(lexer, "a clause, '->' or '<->'");
    if (!dg_lex(lexer) || !dg_parse_clauses(&state->parser, &rule->head))
        return false;
    if (!rule->head.count && dg_lexer_at(lexer, "["))
        return dg_fail_at(
            lexer->error, lexer->place,
            "nested backward rules are not supported; join the two bodies in one rule");
    if (!rule->head.count)
        return dg_lexer_expected(lexer, "a conclusion");
    if (!dg_lexer_at(lexer, closer))
        return dg_lexer_expected(lexer, dg_format(lexer->arena, "a clause or '%s'", closer));
    rule->variables = state->parser.scope->variables;
    if (both_ways)
        return add_equivalence(state, *rule);
    DG_PUSH(state->parser.scope->arena, *state->forward, *rule);
    return true;
}

static bool read_rule(reading *state)
{
    dg_lexer *lexer = &state->parser.lexer;
    dg_rule rule = {.place = lexer->place};
    bool bracketed = dg_lexer_at(lexer, "[");
    if (bracketed && !dg_lex(lexer))
        return false;
    const char *label = label_of(lexer);
    dg_arena *arena = state->parser.scope->arena;
    rule.name = label ? dg_copy(arena, label)
                      : dg_format(arena, "%s:%d", basename(rule.place.file), rule.place.line);
    state->parser.clauses = 0;
    state->parser.scope->variables = (dg_strings){0};
    return ((!label || dg_lex(lexer)) && read_sides(state, &rule, bracketed ? "]" : ".")) ||
           dg_rule_blame(&rule, lexer->error);
}

static bool read_statement(reading *state)
{
    dg_lexer *lexer = &state->parser.lexer;
    if (!dg_lex(lexer))
        return false;
    if (dg_lexer_at(lexer, "@include"))
        return dg_fail_at(lexer->error, lexer->place,
                          "@include is not supported; put the rules in this file");
    return dg_lexer_at(lexer, "@prefix") ? read_prefix(state) : read_rule(state);
}

/* To the next line that starts as a rule or a prefix does. */
static void pass_statement(dg_lexer *lexer)
{
    do {
        lexer->rest = strchrnul(lexer->rest, '\n');
        lexer->rest += *lexer->rest != '\0';
        lexer->place.line++;
    } while (!strchr("[@", lexer->rest[strspn(lexer->rest, " \t")]));
}

static bool read_statements(reading *state)
{
    dg_lexer *lexer = &state->parser.lexer;
    while (dg_lexer_peek(lexer)) {
        dg_lexer before = *lexer;
        if (read_statement(state))
            continue;
        if (!dg_tolerate(lexer->error))
            return false;
        *lexer = before;
        pass_statement(lexer);
    }
    return true;
}

bool dg_rules_read(dg_arena *arena, dg_terms *terms, const char *path, dg_rule_list *forward,
                   dg_rule_list *backward, dg_error *error)
{
    dg_arena *scratch = dg_arena_new();
    const char *text = dg_read_file(scratch, path, error);
    reading state = {.forward = forward, .backward = backward};
    dg_scope scope = {.arena = arena, .terms = terms, .prefixes = &state.prefixes};
    state.parser = dg_parser_of(scratch, &scope, text, (dg_place){dg_copy(arena, path), 1}, error);
    bool read = text && read_statements(&state);
    dg_arena_free(scratch);
    return read;
}
