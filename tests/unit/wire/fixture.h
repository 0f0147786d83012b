/* Compiles templates against a service's replies, and shows what they take from one. */
#ifndef DG_TESTS_WIRE_FIXTURE_H
#define DG_TESTS_WIRE_FIXTURE_H

#include "../scratch.h"

#include "base/file.h"
#include "import/description.h"
#include "wire/xml.h"

static dg_turtle *document;

static inline const dg_service *service_at(const char *path)
{
    const dg_description *description =
        dg_description_read(arena, &(dg_strings){&path, 1, 1}, NULL, &error);
    if (!description)
        fail_msg("%s", error.message);
    return &description->service;
}

static inline const dg_service *installed_service(const char *name)
{
    return service_at(dg_format(arena, "%s/wsdl/%s.wsdl", dg_data_dir(), name));
}

static inline const dg_service *rest_service(void)
{
    return service_at(dg_concat(arena, dg_data_dir(), "/wadl/openstack.wadl", ""));
}

static inline dg_term named(const char *name)
{
    return dg_iri(dg_graph_terms(document->graph), dg_format(arena, "urn:e#%s", name));
}

/* `templates` is Turtle for one or more objects, and starts on line 2 of t.ttl. NULL on failure. */
static inline dg_reading *compile(const dg_service *service, const char *operation,
                                  const char *templates)
{
    write_file("t.ttl", dg_format(arena,
                                  "@prefix dg: <" DG_NAMESPACE "> . @prefix e: <urn:e#> . "
                                  "@prefix rdf: <" DG_RDF "> .\ne:it e:reads %s .\n",
                                  templates));
    document = dg_turtle_read(arena, dg_terms_new(arena), "t.ttl", &error);
    if (!document)
        fail_msg("%s", error.message);
    dg_reading *reading = dg_reading_new(arena, &dg_service_find(service, operation)->output);
    DG_EACH_MATCH (match, document->graph, DG_NONE, named("reads"), DG_NONE)
        if (!dg_reading_add_records(reading, document, match.triple.object, &error))
            return NULL;
    return reading;
}

static inline dg_graph *new_graph(void)
{
    return dg_graph_new(arena, dg_terms_over(arena, dg_graph_terms(document->graph)), NULL);
}

static inline const char *values_of(const dg_graph *graph, const char *property)
{
    dg_buffer out = {.arena = arena};
    const dg_terms *terms = dg_graph_terms(graph);
    DG_EACH_MATCH (match, graph, DG_NONE, named(property), DG_NONE)
        dg_appendf(&out, "%s=%s ", dg_spelling(terms, match.triple.subject),
                   dg_spelling(terms, match.triple.object));
    return dg_buffer_string(&out);
}

#endif
