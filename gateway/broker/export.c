#include "broker/export.h"

#include "broker/vocabulary.h"
#include "graph/notation.h"

/* An offer has the IRI of its size's mixin, which is what machines of that size show. */
static void add_offer(dg_arena *arena, dg_graph *graph, dg_term provider, dg_site *site,
                      const dg_catalog *catalog, const dg_template *size)
{
    dg_terms *terms = dg_graph_terms(graph);
    dg_offer offer = dg_offer_of_template(site, catalog, size->node);
    dg_term node = dg_iri(terms, dg_concat(arena, dg_spelling(catalog->terms, size->scheme),
                                           dg_spelling(catalog->terms, size->term), ""));
    dg_graph_add(graph, node, RDF_TYPE, AL_OFFER);
    dg_graph_add(graph, node, AL_OFFERED_BY, provider);
    dg_state_text(graph, node, AL_SIZE, offer.size);
    dg_copy_listed(catalog, size->node, AL_CORES, graph, node);
    dg_copy_listed(catalog, size->node, AL_MEMORY, graph, node);
    dg_copy_listed(catalog, size->node, AL_ARCHITECTURE, graph, node);
    dg_state_number(graph, node, AL_GPUS, offer.gpus);
    dg_state_text(graph, node, AL_CURRENCY, offer.price.currency);
    if (offer.price.currency)
        dg_graph_add(graph, node, AL_PRICE, dg_real(terms, offer.price.hourly));
}

void dg_export_offers(dg_buffer *out, dg_site *site, const dg_catalog *catalog)
{
    dg_arena *scratch = dg_arena_new();
    dg_terms *terms = dg_allocation_terms(scratch);
    dg_graph *graph = dg_graph_new(scratch, terms, NULL);
    dg_offer common = dg_offer_at(site, catalog);
    dg_term provider = dg_state_provider(scratch, graph, &common);
    DG_EACH (template, catalog->templates)
        if (dg_is_size(template))
            add_offer(scratch, graph, provider, site, catalog, template);
    DG_EACH_MATCH (fact, graph, DG_NONE, DG_NONE, DG_NONE)
        dg_write_ntriple(out, terms, fact.triple);
    dg_arena_free(scratch);
}
