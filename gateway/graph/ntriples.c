#include "graph/ntriples.h"

#include "graph/literal.h"

#include <stdlib.h>

static const char HEX_DIGITS[] = "0123456789ABCDEF";

static char byte_at(const char *hex)
{
    return (char)strtol((char[]){hex[0], hex[1], '\0'}, NULL, 16);
}

static dg_text take_until(const char **text, const char *stops)
{
    dg_text taken = {*text, strcspn(*text, stops)};
    *text += taken.size;
    return taken;
}

static bool skip(const char **text, const char *expected)
{
    const char *rest = dg_after(*text, expected);
    *text = rest ? rest : *text;
    return rest;
}

static dg_text decoded(dg_arena *scratch, const char *encoded)
{
    dg_buffer plain = {.arena = scratch};
    while (*encoded) {
        bool escaped = *encoded == '%' && strspn(encoded + 1, HEX_DIGITS) >= 2;
        char byte = *encoded;
        if (escaped)
            byte = byte_at(encoded + 1);
        dg_append_text(&plain, (dg_text){&byte, 1});
        encoded += escaped ? 3 : 1;
    }
    return dg_text_of(dg_buffer_string(&plain));
}

static dg_term known_iri(const dg_terms *terms, const char *iri, size_t size)
{
    return dg_terms_find(terms, &(dg_value){.kind = DG_IRI, .text = {iri, size}});
}

static dg_term node_named(dg_arena *scratch, dg_terms *terms, const char *iri)
{
    size_t size = strlen(iri);
    for (size_t end = known_iri(terms, iri, size) ? 0 : size; end-- > 0;) {
        dg_term class = iri[end] == '/' ? known_iri(terms, iri, end) : DG_NONE;
        if (class)
            return dg_resource(terms, class, decoded(scratch, iri + end + 1));
    }
    return dg_iri(terms, iri);
}

/* From just after the bracket. */
static const char *read_iri(dg_arena *scratch, const char **text)
{
    dg_text iri = take_until(text, ">\n");
    return skip(text, ">") ? dg_copy_text(scratch, iri) : NULL;
}

static bool read_escape(const char **text, char *byte)
{
    static const char LETTERS[] = "\\\"nrt";
    static const char MEANINGS[] = "\\\"\n\r\t";
    const char *letter = memchr(LETTERS, **text, sizeof LETTERS - 1);
    if (letter)
        *byte = MEANINGS[letter - LETTERS];
    else if (skip(text, "u00") && strspn(*text, HEX_DIGITS) >= 2)
        *byte = byte_at((*text)++);
    else
        return false;
    (*text)++;
    return true;
}

/* From just after the quote. */
static dg_term read_literal(dg_arena *scratch, dg_terms *terms, const char **text)
{
    dg_buffer lexical = {.arena = scratch};
    for (dg_append_text(&lexical, take_until(text, "\"\\")); !skip(text, "\"");
         dg_append_text(&lexical, take_until(text, "\"\\"))) {
        char byte;
        if (!skip(text, "\\") || !read_escape(text, &byte))
            return DG_NONE;
        dg_append_text(&lexical, (dg_text){&byte, 1});
    }
    dg_text form = dg_text_of(dg_buffer_string(&lexical));
    if (skip(text, "^^<")) {
        const char *datatype = read_iri(scratch, text);
        return datatype ? dg_typed_literal(terms, form.data, datatype) : DG_NONE;
    }
    if (!skip(text, "@"))
        return dg_string(terms, form);
    dg_term language = dg_string(terms, take_until(text, " \n"));
    return dg_intern(terms, &(dg_value){.kind = DG_LITERAL, .qualifier = language, .text = form});
}

dg_term dg_read_nterm(dg_arena *scratch, dg_terms *terms, const char **text)
{
    dg_term term = DG_NONE;
    if (skip(text, "<")) {
        const char *iri = read_iri(scratch, text);
        term = iri ? node_named(scratch, terms, iri) : DG_NONE;
    } else if (skip(text, "_:")) {
        dg_text label = take_until(text, " \n");
        term =
            label.size ? dg_intern(terms, &(dg_value){.kind = DG_BLANK, .text = label}) : DG_NONE;
    } else if (skip(text, "\"")) {
        term = read_literal(scratch, terms, text);
    }
    *text += strspn(*text, " ");
    return term;
}
