#include "base/findings.h"
#include "wire/record.h"

enum {
    MAX_NESTING = 16
};

static const char WHITE_SPACE[] = " \t\n\v\f\r";

typedef struct {
    dg_arena *arena;
    const dg_turtle *document;
    const dg_terms *terms;
    dg_term at, key, each, refers, parent;
    int depth;
    dg_error *error;
} compiler;

static dg_place place_of(const compiler *with, dg_triple triple)
{
    return dg_turtle_place(with->document, triple);
}

static bool refuse(const compiler *with, dg_triple triple, const char *cause)
{
    return dg_fail_at(with->error, place_of(with, triple), "%s", cause);
}

/* Finds the node's one statement with this predicate. If there is none, the object is DG_NONE. */
static bool find_one(const compiler *with, dg_term node, dg_term predicate, dg_term_kind kind,
                     dg_triple *found)
{
    *found = (dg_triple){node, predicate, DG_NONE};
    DG_EACH_MATCH (match, with->document->graph, node, predicate, DG_NONE) {
        if (found->object || dg_kind_of(with->terms, match.triple.object) != kind)
            return dg_fail_at(with->error, place_of(with, match.triple), "<%s> takes just one %s",
                              dg_spelling(with->terms, predicate),
                              kind == DG_IRI ? "class" : "string");
        *found = match.triple;
    }
    return true;
}

/* Compiles the statement's object. */
static bool compile_path(const compiler *with, dg_path_step *from, dg_triple statement,
                         dg_path *path)
{
    return dg_path_compile(with->arena, from, dg_value_of(with->terms, statement.object)->text,
                           path, place_of(with, statement), with->error);
}

static bool check_value(const dg_path *path, dg_place place, dg_error *error)
{
    return dg_shape_check_value(path->end->shape, path->source, place, error);
}

static bool find_location(const compiler *with, dg_term node, dg_triple *location)
{
    return find_one(with, node, with->at, DG_STRING, location) &&
           (location->object ||
            refuse(with, (dg_triple){.subject = node}, "dg:at is missing: where is this found?"));
}

static bool compile_key(const compiler *with, dg_triple key, const dg_record *parent,
                        dg_record *record)
{
    dg_place place = place_of(with, key);
    const char *rest = dg_spelling(with->terms, key.object);
    while (*(rest += strspn(rest, WHITE_SPACE))) {
        dg_text source = {rest, dg_path_length(rest)};
        rest += source.size;
        bool is_optional = rest[-1] == '?';
        source.size -= is_optional;
        dg_path part = {0};
        if (dg_text_is(source, "^")) {
            if (!parent || !parent->class)
                return refuse(with, key, "^ needs an enclosing record that has a key");
        } else if (!dg_path_compile(with->arena, record->at.end, source, &part, place,
                                    with->error) ||
                   !check_value(&part, place, with->error)) {
            return false;
        }
        part.is_optional = is_optional && record->key.count;
        DG_PUSH(with->arena, record->key, part);
    }
    return record->key.count || refuse(with, key, "dg:key names no path");
}

static bool compile_identity(const compiler *with, dg_term node, const dg_record *parent,
                             dg_record *record)
{
    dg_triple class, key;
    if (!find_one(with, node, RDF_TYPE, DG_IRI, &class) ||
        !find_one(with, node, with->key, DG_STRING, &key))
        return false;
    if (!class.object != !key.object)
        return refuse(with, key.object ? key : class,
                      "a record has both a class and a dg:key, or neither");
    record->class = class.object;
    return !key.object || compile_key(with, key, parent, record);
}

/* Reads [ dg:refers CLASS ; dg:at PATH ], the statement's object. */
static bool find_reference(const compiler *with, dg_triple statement, dg_term *class,
                           dg_triple *location)
{
    dg_triple refers;
    if (!find_one(with, statement.object, with->refers, DG_IRI, &refers))
        return false;
    if (!refers.object)
        return dg_fail_at(with->error, place_of(with, statement),
                          "<%s> takes a path, dg:parent or [ dg:refers CLASS ; dg:at PATH ]",
                          dg_spelling(with->terms, statement.predicate));
    DG_EACH_MATCH (match, with->document->graph, statement.object, DG_NONE, DG_NONE)
        if (match.triple.predicate != with->refers && match.triple.predicate != with->at)
            return refuse(with, match.triple, "a reference has only dg:refers and dg:at");
    *class = refers.object;
    return find_location(with, statement.object, location);
}

static bool compile_field(const compiler *with, dg_triple statement, dg_record *record)
{
    dg_field field = {.property = statement.predicate};
    dg_triple location = statement;
    if (dg_kind_of(with->terms, statement.object) != DG_STRING &&
        !find_reference(with, statement, &field.refers, &location))
        return false;
    if (!compile_path(with, record->at.end, location, &field.path) ||
        !check_value(&field.path, place_of(with, location), with->error))
        return false;
    DG_PUSH(with->arena, record->fields, field);
    return true;
}

static bool compile_record(compiler *with, dg_term node, dg_term locator, dg_path_step *from,
                           const dg_record *parent, dg_record *record);

static bool compile_nested(compiler *with, dg_triple statement, dg_record *record)
{
    if (!dg_graph_has(with->document->graph, statement.object, DG_NONE, DG_NONE))
        return refuse(with, statement, "dg:each takes a record: [ dg:at PATH ; ... ]");
    if (++with->depth > MAX_NESTING)
        return dg_fail_at(with->error, place_of(with, statement),
                          "records are nested more than %d deep", MAX_NESTING);
    dg_record nested = {0};
    if (!compile_record(with, statement.object, statement.object, record->at.end, record, &nested))
        return false;
    with->depth--;
    DG_PUSH(with->arena, record->nested, nested);
    return true;
}

static bool compile_statement(compiler *with, dg_triple statement, const dg_record *parent,
                              dg_record *record)
{
    dg_term predicate = statement.predicate;
    if (predicate == RDF_TYPE || predicate == with->at || predicate == with->key)
        return true;
    if (predicate == with->each)
        return compile_nested(with, statement, record);
    if (statement.object != with->parent)
        return compile_field(with, statement, record);
    DG_PUSH(with->arena, record->to_parent, predicate);
    return parent || refuse(with, statement, "dg:parent needs an enclosing record");
}

static bool compile_record(compiler *with, dg_term node, dg_term locator, dg_path_step *from,
                           const dg_record *parent, dg_record *record)
{
    dg_triple location;
    if (!find_location(with, locator, &location) ||
        !compile_path(with, from, location, &record->at) ||
        !compile_identity(with, node, parent, record))
        return false;
    DG_EACH_MATCH (match, with->document->graph, node, DG_NONE, DG_NONE)
        if (!compile_statement(with, match.triple, parent, record) && !dg_tolerate(with->error))
            return false;
    return true;
}

static void add_outlines(dg_reading *reading, const dg_record *record, dg_term parent_class)
{
    dg_record_outline outline = {record->class, parent_class, record->to_parent, {0}};
    DG_EACH (field, record->fields)
        dg_terms_include(reading->arena, &outline.properties, field->property);
    DG_EACH (property, record->to_parent)
        dg_terms_include(reading->arena, &outline.properties, *property);
    DG_PUSH(reading->arena, reading->outlines, outline);
    DG_EACH (nested, record->nested)
        add_outlines(reading, nested, record->class);
}

dg_reading *dg_reading_new(dg_arena *arena, const dg_shape *reply)
{
    dg_reading *reading = DG_NEW(arena, dg_reading);
    reading->arena = arena;
    reading->root.shape = reply;
    return reading;
}

bool dg_reading_add_records(dg_reading *reading, const dg_turtle *document, dg_term node,
                            dg_error *error)
{
    return dg_reading_add_records_at(reading, document, node, node, error);
}

bool dg_reading_add_records_at(dg_reading *reading, const dg_turtle *document, dg_term node,
                               dg_term locator, dg_error *error)
{
    dg_terms *terms = dg_graph_terms(document->graph);
    compiler with = {
        .arena = reading->arena,
        .document = document,
        .terms = terms,
        .at = dg_iri(terms, DG_NAMESPACE "at"),
        .key = dg_iri(terms, DG_NAMESPACE "key"),
        .each = dg_iri(terms, DG_NAMESPACE "each"),
        .refers = dg_iri(terms, DG_NAMESPACE "refers"),
        .parent = dg_iri(terms, DG_NAMESPACE "parent"),
        .error = error,
    };
    dg_record record = {0};
    if (!compile_record(&with, node, locator, &reading->root, NULL, &record))
        return false;
    dg_path_anchor(&record.at)->gathers = true;
    DG_PUSH(reading->arena, reading->records, record);
    add_outlines(reading, &record, DG_NONE);
    return true;
}

bool dg_reading_capture(dg_reading *reading, const char *path, dg_place place, dg_error *error)
{
    if (reading->capture.end)
        return dg_fail_at(error, place, "\"%s\" cannot be taken beside \"%s\" from one reply", path,
                          reading->capture.source);
    reading->header = dg_copy(reading->arena, dg_after(path, "header:"));
    if (reading->header)
        return true;
    dg_path capture;
    if (!dg_path_compile(reading->arena, &reading->root, dg_text_of(path), &capture, place,
                         error) ||
        !check_value(&capture, place, error))
        return false;
    dg_path_anchor(&capture)->gathers = true;
    reading->capture = capture;
    return true;
}

void dg_reading_count(dg_reading *reading)
{
    reading->counts = true;
}

const char *dg_reading_header(const dg_reading *reading)
{
    return reading->header;
}

const dg_record_outlines *dg_reading_outlines(const dg_reading *reading)
{
    return &reading->outlines;
}
