#include "provider/templates.h"

#include "base/log.h"
#include "base/table.h"

#include <ctype.h>

typedef struct {
    dg_arena *arena;
    const dg_account *account;
    dg_graph *graph;
    dg_catalog *catalog;
    dg_table taken;
} namer;

/* Clients take only [a-z0-9][a-z0-9_-]* as a term. */
static const char *term_for(dg_arena *arena, const char *native_id)
{
    char *term = dg_concat(arena, isalnum((unsigned char)*native_id) ? "" : "x", native_id, "");
    for (char *each = term; *each; each++)
        *each = (char)(isalnum((unsigned char)*each) || *each == '_' ? tolower(*each) : '-');
    return term;
}

/* `owner` is "PROVIDER:", or "" for a portable name. */
static void add_template(namer *self, const dg_category *base, dg_term node, const char *owner,
                         const char *term)
{
    dg_terms *terms = dg_graph_terms(self->graph);
    const char *scheme =
        dg_format(self->arena, DG_SCHEME_PREFIX "%s%s#", owner, base->rendered.term);
    char *id = dg_concat(self->arena, scheme, term, "");
    if (dg_table_get(&self->taken, id))
        return;
    dg_table_put(&self->taken, id, id);
    dg_term label = dg_graph_object(self->graph, node, OCCI_LABEL);
    dg_occi_category rendered = {
        .term = term,
        .scheme = scheme,
        .class = DG_OCCI_MIXIN,
        .title = dg_spelling(terms, label ? label : node),
        .rel = base->id,
        .location = dg_format(self->arena, "%s%s%s%s/", base->rendered.location,
                              *owner ? self->account->name : "", *owner ? "/" : "", term)};
    DG_PUSH(self->arena, self->catalog->templates, {id, rendered, base, node});
    dg_graph_add(self->graph, node, OCCI_TERM, dg_string(terms, dg_text_of(term)));
    dg_graph_add(self->graph, node, OCCI_SCHEME, dg_string(terms, dg_text_of(scheme)));
}

static void add_portable_images(namer *self, const dg_category *base)
{
    const dg_account *account = self->account;
    DG_EACH (image, account->config->images) {
        dg_term node = dg_resource(dg_graph_terms(self->graph), account->mapping->image_class,
                                   dg_text_of(image->value));
        if (dg_graph_has(self->graph, node, RDF_TYPE, base->node))
            add_template(self, base, node, "", image->name);
        else
            dg_log("%s has no usable image %s, which the configuration calls %s", account->name,
                   image->value, image->name);
    }
}

void dg_name_templates(dg_arena *arena, const dg_account *account, dg_graph *graph,
                       dg_catalog *catalog)
{
    namer self = {.arena = arena, .account = account, .graph = graph, .catalog = catalog};
    const char *owner = dg_concat(arena, account->name, ":", "");
    DG_EACH (each, account->mapping->hub->categories) {
        const dg_category *base = *each;
        if (!base->chosen_by)
            continue;
        if (base->chosen_by == OCCI_OS_TEMPLATE)
            add_portable_images(&self, base);
        DG_EACH_MATCH (member, graph, DG_NONE, RDF_TYPE, base->node)
            add_template(&self, base, member.triple.subject, owner,
                         term_for(arena, dg_spelling(catalog->terms, member.triple.subject)));
    }
    dg_table_clear(&self.taken, NULL);
}
