#include "graph/terms.h"

#include "base/digits.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    FIRST_SLOTS = 64,
    NUMBER_SIZE = 32
};

static const dg_term BLANK_BIT = UINT32_C(1) << 31;

typedef struct {
    uint32_t hash;
    dg_term term;
} slot;

struct dg_terms {
    dg_arena *arena;
    const dg_terms *frozen;
    dg_term first; /* the id of values.items[0] */
    DG_VECTOR(dg_value) values;
    slot *slots;
    uint32_t mask;
    dg_term blanks;
    size_t text_size;
};

static bool is_number(const dg_value *value)
{
    return value->kind == DG_INTEGER || value->kind == DG_REAL;
}

static uint32_t hash_of(const dg_value *value)
{
    uint64_t hash = is_number(value) ? XXH3_64bits(&value->integer, sizeof value->integer)
                                     : XXH3_64bits(value->text.data, value->text.size);
    return (uint32_t)hash + value->kind + value->qualifier * 0x9E3779B9U;
}

static bool same_value(const dg_value *a, const dg_value *b)
{
    if (a->kind != b->kind)
        return false;
    if (is_number(a))
        return a->integer == b->integer && a->qualifier == b->qualifier;
    return a->text.size == b->text.size && a->qualifier == b->qualifier &&
           (!a->text.size || !memcmp(a->text.data, b->text.data, a->text.size));
}

/* The value's slot in this layer, or the empty one where it would go. */
static slot *probe(const dg_terms *terms, const dg_value *value, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        slot *each = &terms->slots[at & terms->mask];
        if (!each->term || (each->hash == hash &&
                            same_value(&terms->values.items[each->term - terms->first], value)))
            return each;
    }
}

static void grow_slots(dg_terms *terms)
{
    slot *old = terms->slots;
    uint32_t old_count = terms->mask + 1;
    terms->mask = old_count * 4 - 1;
    terms->slots = DG_NEW_ARRAY(terms->arena, slot, terms->mask + 1);
    for (uint32_t i = 0; i < old_count; i++) {
        if (!old[i].term)
            continue;
        uint32_t at = old[i].hash;
        while (terms->slots[at & terms->mask].term)
            at++;
        terms->slots[at & terms->mask] = old[i];
    }
    dg_discard(old, old_count * sizeof(slot));
}

static dg_text spell_number(const dg_value *value, char text[NUMBER_SIZE])
{
    if (value->kind == DG_INTEGER)
        return dg_digits_of(value->integer, text);
    if (fabs(value->real) < 1e15 && value->real == trunc(value->real))
        return dg_digits_of((int64_t)value->real, text);
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, NUMBER_SIZE, "%.*g", digits, value->real);
        if (strtod(text, NULL) == value->real)
            break;
    }
    return dg_text_of(text);
}

static dg_term append_value(dg_terms *terms, const dg_value *value)
{
    char number[NUMBER_SIZE];
    dg_text text = is_number(value) ? spell_number(value, number) : value->text;
    dg_text kept = {dg_copy_text(terms->arena, text), text.size};
    terms->text_size += text.size;
    DG_PUSH(terms->arena, terms->values, *value);
    terms->values.items[terms->values.count - 1].text = kept;
    return terms->first + (dg_term)terms->values.count - 1;
}

dg_term dg_intern(dg_terms *terms, const dg_value *value)
{
    assert(value->kind != DG_BLANK || value->text.size);
    uint32_t hash = hash_of(value);
    __builtin_prefetch(&terms->slots[hash & terms->mask]); /* so that two cache misses overlap */
    dg_term term = terms->frozen ? probe(terms->frozen, value, hash)->term : DG_NONE;
    if (term)
        return term;
    slot *found = probe(terms, value, hash);
    if (found->term)
        return found->term;
    term = append_value(terms, value);
    *found = (slot){hash, term};
    if (terms->values.count * 2 > terms->mask)
        grow_slots(terms);
    return term;
}

dg_term dg_terms_find(const dg_terms *terms, const dg_value *value)
{
    uint32_t hash = hash_of(value);
    dg_term term = terms->frozen ? probe(terms->frozen, value, hash)->term : DG_NONE;
    return term ? term : probe(terms, value, hash)->term;
}

static dg_terms *empty_table(dg_arena *arena)
{
    dg_terms *terms = DG_NEW(arena, dg_terms);
    terms->arena = arena;
    terms->slots = DG_NEW_ARRAY(arena, slot, FIRST_SLOTS);
    terms->mask = FIRST_SLOTS - 1;
    return terms;
}

dg_terms *dg_terms_new(dg_arena *arena)
{
    dg_terms *terms = empty_table(arena);
    append_value(terms, &(dg_value){.kind = DG_BLANK}); /* DG_NONE */
    dg_intern(terms, &(dg_value){.kind = DG_BOOLEAN, .text = dg_text_of("false")});
    dg_intern(terms, &(dg_value){.kind = DG_BOOLEAN, .text = dg_text_of("true")});
#define INTERN(name, iri) dg_iri(terms, iri);
    DG_VOCABULARY(INTERN)
#undef INTERN
    return terms;
}

static void pack_texts(dg_terms *terms)
{
    size_t size = 0;
    DG_EACH (value, terms->values)
        size += value->text.size + 1;
    char *vacant = dg_alloc_raw(terms->arena, size);
    DG_EACH (value, terms->values) {
        value->text.data = memcpy(vacant, value->text.data, value->text.size + 1);
        vacant += value->text.size + 1;
    }
}

dg_terms *dg_terms_copy(dg_arena *arena, const dg_terms *original)
{
    assert(!original->frozen);
    dg_terms *terms = dg_duplicate(arena, original, sizeof *original);
    terms->arena = arena;
    DG_DETACH(arena, terms->values);
    terms->slots = dg_duplicate(arena, original->slots, (terms->mask + 1) * sizeof(slot));
    pack_texts(terms);
    return terms;
}

dg_terms *dg_terms_over(dg_arena *arena, const dg_terms *frozen)
{
    assert(!frozen->frozen);
    dg_terms *terms = empty_table(arena);
    terms->frozen = frozen;
    terms->first = (dg_term)frozen->values.count;
    terms->blanks = frozen->blanks;
    return terms;
}

dg_term dg_iri(dg_terms *terms, const char *iri)
{
    return dg_intern(terms, &(dg_value){.kind = DG_IRI, .text = dg_text_of(iri)});
}

dg_term dg_string(dg_terms *terms, dg_text text)
{
    return dg_intern(terms, &(dg_value){.kind = DG_STRING, .text = text});
}

dg_term dg_integer(dg_terms *terms, int64_t integer)
{
    return dg_intern(terms, &(dg_value){.kind = DG_INTEGER, .integer = integer});
}

dg_term dg_real(dg_terms *terms, double real)
{
    /* The addition turns -0 into 0, which has other bits. */
    return dg_intern(terms, &(dg_value){.kind = DG_REAL, .real = real + 0.0});
}

dg_term dg_resource(dg_terms *terms, dg_term class, dg_text id)
{
    return dg_intern(terms, &(dg_value){.kind = DG_RESOURCE, .qualifier = class, .text = id});
}

dg_term dg_blank(dg_terms *terms)
{
    return BLANK_BIT | ++terms->blanks;
}

dg_term dg_import(dg_terms *terms, const dg_terms *from, dg_term term)
{
    if (!term || term & BLANK_BIT)
        return term;
    dg_value value = *dg_value_of(from, term);
    value.qualifier = dg_import(terms, from, value.qualifier);
    return dg_intern(terms, &value);
}

size_t dg_terms_text_size(const dg_terms *terms)
{
    return terms->text_size;
}

const dg_value *dg_value_of(const dg_terms *terms, dg_term term)
{
    static const dg_value blank = {.kind = DG_BLANK, .text = {"", 0}};
    if (term & BLANK_BIT)
        return &blank;
    return term < terms->first ? &terms->frozen->values.items[term]
                               : &terms->values.items[term - terms->first];
}

bool dg_number_of(const dg_terms *terms, dg_term term, double *number)
{
    const dg_value *value = dg_value_of(terms, term);
    if (is_number(value))
        *number = value->kind == DG_REAL ? value->real : (double)value->integer;
    return is_number(value);
}

bool dg_terms_include(dg_arena *arena, dg_term_list *list, dg_term term)
{
    if (dg_terms_have(list, term))
        return false;
    DG_PUSH(arena, *list, term);
    return true;
}
