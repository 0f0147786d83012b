#include "graph/notation.h"

#include "base/digits.h"
#include "graph/literal.h"

#include <ctype.h>
#include <limits.h>

void dg_write_quoted(dg_buffer *out, dg_text text, char quote)
{
    static const char SPECIAL[] = "\\\n\r\t";
    static const char LETTERS[] = "\\nrt";
    dg_append_text(out, (dg_text){&quote, 1});
    for (const char *at = text.data, *end = at + text.size;; at++) {
        const char *plain = at;
        while (at < end && *at != quote && *at != '\\' && !iscntrl((unsigned char)*at))
            at++;
        dg_append_text(out, (dg_text){plain, (size_t)(at - plain)});
        if (at == end)
            break;
        const char *special = memchr(SPECIAL, *at, sizeof SPECIAL - 1);
        if (special || *at == quote)
            dg_appendf(out, "\\%c", special ? LETTERS[special - SPECIAL] : quote);
        else
            dg_appendf(out, "\\u%04X", (unsigned)*at);
    }
    dg_append_text(out, (dg_text){&quote, 1});
}

/* What no IRI may hold; nor, where it is an id, what would be misread. */
static inline bool is_unfit(unsigned char byte, bool in_id)
{
    static const bool FORBIDDEN[UCHAR_MAX + 1] = {
        ['<'] = true, ['>'] = true, ['"'] = true, ['{'] = true, ['}'] = true,
        ['|'] = true, ['^'] = true, ['`'] = true, ['\\'] = true};
    return byte <= ' ' || FORBIDDEN[byte] || (in_id && (byte == '%' || byte == '#'));
}

static void write_encoded(dg_buffer *out, const char *text, bool is_id)
{
    while (*text) {
        size_t plain = 0;
        while (!is_unfit((unsigned char)text[plain], is_id))
            plain++;
        dg_append_text(out, (dg_text){text, plain});
        text += plain;
        if (*text)
            dg_appendf(out, "%%%02X", (unsigned)*text++);
    }
}

static void write_iri(dg_buffer *out, const char *iri, const char *id)
{
    dg_append(out, "<");
    write_encoded(out, iri, false);
    if (id) {
        dg_append(out, "/");
        write_encoded(out, id, true);
    }
    dg_append(out, ">");
}

static void write_blank(dg_buffer *out, dg_term term, dg_text label)
{
    char room[DG_DIGITS_SIZE];
    dg_append(out, "_:");
    dg_append_text(out, label.size ? label : dg_digits_of(term & (uint32_t)INT32_MAX, room));
}

void dg_write_nterm(dg_buffer *out, const dg_terms *terms, dg_term term)
{
    const dg_value *value = dg_value_of(terms, term);
    if (value->kind == DG_BLANK) {
        write_blank(out, term, value->text);
    } else if (value->kind == DG_IRI) {
        write_iri(out, value->text.data, NULL);
    } else if (value->kind == DG_RESOURCE) {
        write_iri(out, dg_spelling(terms, value->qualifier), value->text.data);
    } else {
        const char *datatype = dg_datatype_of(terms, term);
        dg_write_quoted(out, value->text, '"');
        if (!datatype) {
            dg_appendf(out, "@%s", dg_spelling(terms, value->qualifier));
        } else if (value->kind != DG_STRING) {
            dg_append(out, "^^");
            write_iri(out, datatype, NULL);
        }
    }
}

void dg_write_ntriple(dg_buffer *out, const dg_terms *terms, dg_triple triple)
{
    const dg_term parts[] = {triple.subject, triple.predicate, triple.object};
    for (size_t i = 0; i < DG_COUNT(parts); i++) {
        dg_write_nterm(out, terms, parts[i]);
        dg_append(out, " ");
    }
    dg_append(out, ".\n");
}

/* With the prefix of the longest namespace that fits. */
static void write_name(dg_buffer *out, const dg_pairs *prefixes, const char *iri)
{
    const char *prefix = NULL;
    const char *local = iri;
    for (size_t i = 0; prefixes && i < prefixes->count; i++) {
        const char *rest = dg_after(iri, prefixes->items[i].value);
        if (rest && rest > local) {
            prefix = prefixes->items[i].name;
            local = rest;
        }
    }
    if (prefix)
        dg_appendf(out, "%s:%s", prefix, local);
    else
        write_iri(out, iri, NULL);
}

void dg_write_term(dg_buffer *out, const dg_terms *terms, const dg_pairs *prefixes, dg_term term)
{
    const dg_value *value = dg_value_of(terms, term);
    if (value->kind == DG_BLANK)
        write_blank(out, term, value->text);
    else if (value->kind == DG_IRI)
        write_name(out, prefixes, value->text.data);
    else if (value->kind == DG_STRING || value->kind == DG_LITERAL)
        dg_write_quoted(out, value->text, '\'');
    else
        dg_append_text(out, value->text);

    if (value->kind != DG_LITERAL)
        return;
    const char *datatype = dg_datatype_of(terms, term);
    dg_append(out, datatype ? "^^" : "@");
    if (datatype)
        write_name(out, prefixes, datatype);
    else
        dg_append(out, dg_spelling(terms, value->qualifier));
}
