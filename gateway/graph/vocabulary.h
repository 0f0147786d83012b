/* The terms that the gateway itself refers to. Every term table starts with them, so their ids are
 * constants. */
#ifndef DG_GRAPH_VOCABULARY_H
#define DG_GRAPH_VOCABULARY_H

#define DG_RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
#define DG_RDFS "http://www.w3.org/2000/01/rdf-schema#"
#define DG_XSD "http://www.w3.org/2001/XMLSchema#"
#define DG_NAMESPACE "urn:dragoman:mapping#"
#define DG_HUB "urn:dragoman:occi#"

#define DG_VOCABULARY(X)                                                                           \
    X(RDF_TYPE, DG_RDF "type")                                                                     \
    X(DG_NOTHING, DG_NAMESPACE "nothing")                                                          \
    X(DG_GONE, DG_NAMESPACE "gone")

enum {
    DG_NONE, /* no term: an unbound variable, a wildcard, a value not found */
    DG_FALSE,
    DG_TRUE,
#define DG_ENUMERATE(name, iri) name,
    DG_VOCABULARY(DG_ENUMERATE)
#undef DG_ENUMERATE
};

#endif
