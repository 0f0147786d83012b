/* The files that operators and the authors of mappings write. */
#include "fuzz.h"

#include "author/example.h"
#include "broker/price_list.h"
#include "config/config.h"
#include "import/excerpt.h"
#include "import/ontology.h"
#include "provider/mapping.h"

#define BOX "@prefix box: <urn:dragoman:sandbox#> . "
#define TURTLE BOX "@prefix dg: <" DG_NAMESPACE "> .\n"

void fuzz_config(dg_arena *arena, dg_text input)
{
    dg_error error;
    dg_config_read(arena, fuzz_write("dragoman.yaml", input), &error);
}

void fuzz_prices(dg_arena *arena, dg_text input)
{
    dg_error error;
    const dg_price_list *list =
        dg_price_list_read(arena, fuzz_write("prices.csv", input), &(dg_strings){0}, &error);
    const dg_price_row *row = list ? dg_price_list_find(list, "small", NULL) : NULL;
    fuzz_require(!row || (dg_same(row->size, "small") && !(row->price < 0)),
                 "a size has its own row, and no negative price");
}

/* The rules are also run, since built-ins parse their arguments. */
void fuzz_rules(dg_arena *arena, dg_text input)
{
    dg_terms *terms = dg_terms_new(arena);
    dg_rule_list rules = {0};
    dg_error error;
    if (!dg_rules_read(arena, terms, fuzz_write("input.rules", input), &rules, &rules, &error))
        return;
    const dg_ruleset *compiled = dg_ruleset_compile(arena, &rules, &error);
    if (compiled)
        dg_infer(compiled, dg_graph_new(arena, dg_terms_over(arena, terms), NULL), arena, NULL,
                 &error);
}

/* Turtle and RDF/XML, with what this project adds to raptor2: lines, bounds and typed literals. */
void fuzz_rdf(dg_arena *arena, dg_text input)
{
    dg_error error;
    const char *name = *input.data == '<' ? "input.rdf" : "input.ttl";
    const dg_turtle *document =
        dg_turtle_read(arena, dg_terms_new(arena), fuzz_write(name, input), &error);
    if (document)
        dg_turtle_place(document, (dg_triple){0});
}

/* A mapping of the sandbox's operations: what each of these files holds after its start. */
void fuzz_mapping(dg_arena *arena, dg_text input)
{
    static const dg_pair STARTS[] = {
        {"mapping.ttl", TURTLE "box:It a dg:Mapping ; dg:title 'It' ; dg:plugin 'sandbox' ; "
                               "dg:description 'sandbox.wsdl' ; dg:images box:System .\n"},
        {"reads.ttl", TURTLE},
        {"actions.ttl", TURTLE},
        {"both.rules", BOX},
        {"up.rules", BOX},
        {"down.rules", BOX},
        {"catalog.rules", BOX},
    };
    for (size_t i = 0; i < DG_COUNT(STARTS); i++) {
        const char *rest = fuzz_take(arena, &input, FUZZ_PARTS).data;
        fuzz_write(STARTS[i].name, dg_text_of(dg_concat(arena, STARTS[i].value, rest, "\n")));
    }
    dg_error error;
    dg_mapping_load(arena, fuzz_hub(), "./", (dg_place){"input", 0}, &error);
}

void fuzz_example(dg_arena *arena, dg_text input)
{
    dg_error error;
    dg_example_read(arena, fuzz_write("input.example", input), &(dg_example){0}, &error);
}

/* A description in any format, and a second file, "other", that it may refer to. */
void fuzz_import(dg_arena *arena, dg_text input)
{
    const char *path = dg_after(input.data, "<html") ? "description.html" : "description";
    fuzz_write(path, fuzz_take(arena, &input, FUZZ_PARTS));
    fuzz_write("other", input);
    dg_error error;
    const dg_description *description =
        dg_description_read(arena, &(dg_strings){&path, 1, 1}, NULL, &error);
    if (!description)
        return;
    dg_buffer ontology = {.arena = arena};
    dg_write_ontology(&ontology, description, "it");
    fuzz_write("ontology.ttl", (dg_text){dg_buffer_string(&ontology), ontology.size});
    fuzz_require(dg_turtle_read(arena, dg_terms_new(arena), "ontology.ttl", &error), error.message);

    dg_strings names = {0};
    DG_EACH (operation, description->service.operations)
        DG_PUSH(arena, names, operation->name);
    dg_service_excerpt(arena, &description->service, &names);
}
