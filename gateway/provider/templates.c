#include "provider/templates.h"

#include "base/log.h"
#include "base/sort.h"
#include "base/table.h"

#include <ctype.h>
#include <stdlib.h>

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

static const char *scheme_for(dg_arena *arena, const char *provider, const dg_category *base)
{
    return dg_format(arena, DG_SCHEME_PREFIX "%s%s%s#", provider, *provider ? ":" : "",
                     base->rendered.term);
}

dg_occi_category dg_template_name(dg_arena *arena, const dg_account *account,
                                  const dg_category *base, const char *native_id)
{
    return (dg_occi_category){.term = term_for(arena, native_id),
                              .scheme = scheme_for(arena, account->name, base),
                              .class = DG_OCCI_MIXIN};
}

static void add_template(namer *self, const dg_category *base, dg_term node, bool portable,
                         const char *name)
{
    dg_terms *terms = dg_graph_terms(self->graph);
    const char *space = scheme_for(self->arena, portable ? "" : self->account->name, base);
    char *id = dg_concat(self->arena, space, name, "");
    if (dg_table_get(&self->taken, id))
        return;
    dg_table_put(&self->taken, id, id);
    dg_term term = dg_string(terms, dg_text_of(name));
    dg_term scheme = dg_string(terms, dg_text_of(space));
    dg_graph_add(self->graph, node, OCCI_TERM, term);
    dg_graph_add(self->graph, node, OCCI_SCHEME, scheme);
    DG_PUSH(self->arena, self->catalog->templates, {base, node, scheme, term, portable});
}

static void add_portable_images(namer *self, const dg_category *base)
{
    const dg_account *account = self->account;
    DG_EACH (image, account->config->images) {
        dg_term node = dg_resource(dg_graph_terms(self->graph), account->mapping->image_class,
                                   dg_text_of(image->value));
        if (dg_graph_has(self->graph, node, RDF_TYPE, base->node))
            add_template(self, base, node, true, image->name);
    }
}

static bool has_portable(const dg_catalog *catalog, const char *name)
{
    DG_EACH (template, catalog->templates)
        if (template->portable && dg_same(dg_spelling(catalog->terms, template->term), name))
            return true;
    return false;
}

dg_strings dg_missing_images(dg_arena *arena, const dg_account *account, const dg_catalog *catalog)
{
    dg_strings complaints = {0};
    DG_EACH (image, account->config->images) {
        if (has_portable(catalog, image->name))
            continue;
        dg_error error;
        dg_fail_at(&error, image->place, "%s has no usable image %s, to be called %s", account->key,
                   image->value, image->name);
        DG_PUSH(arena, complaints, dg_copy(arena, error.message));
    }
    return complaints;
}

/* An image that the configuration names is allowed by that. */
static void add_if_allowed(namer *self, const dg_category *base, dg_term node)
{
    const dg_provider_config *config = self->account->config;
    const dg_strings *allowed =
        base->chosen_by == OCCI_OS_TEMPLATE ? &config->allowed_images : &config->allowed_sizes;
    const char *native_id = dg_spelling(self->catalog->terms, node);
    const char *term = term_for(self->arena, native_id);
    if (!allowed->count || dg_strings_match(allowed, term) ||
        dg_strings_match(allowed, native_id) || dg_graph_has(self->graph, node, DG_RANK, DG_NONE))
        add_template(self, base, node, false, term);
    else
        dg_graph_add(self->graph, node, DG_FORBIDDEN_TEMPLATE, DG_TRUE);
}

void dg_name_templates(dg_arena *arena, const dg_account *account, dg_graph *graph,
                       dg_catalog *catalog)
{
    namer self = {.arena = arena, .account = account, .graph = graph, .catalog = catalog};

    DG_EACH (each, account->mapping->hub->categories) {
        const dg_category *base = *each;
        if (!base->chosen_by)
            continue;
        if (base->chosen_by == OCCI_OS_TEMPLATE)
            add_portable_images(&self, base);
        DG_EACH_MATCH (member, graph, DG_NONE, RDF_TYPE, base->node)
            add_if_allowed(&self, base, member.triple.subject);
    }
    dg_table_clear(&self.taken, NULL);
    dg_strings missing = dg_missing_images(arena, account, catalog);
    DG_EACH (complaint, missing)
        dg_log_line(DG_WARNING, "catalog", NULL, "%s", *complaint);
}

static int by_term(const void *one, const void *other, void *templates)
{
    const dg_template *all = templates;
    dg_term first = all[*(const uint32_t *)one].term, second = all[*(const uint32_t *)other].term;
    return DG_COMPARE(first, second);
}

void dg_index_templates(dg_arena *arena, dg_catalog *catalog)
{
    uint32_t *order = DG_NEW_ARRAY(arena, uint32_t, catalog->templates.count);
    for (uint32_t i = 0; i < catalog->templates.count; i++)
        order[i] = i;
    qsort_r(order, catalog->templates.count, sizeof *order, by_term, catalog->templates.items);
    catalog->by_term = order;
}

/* The first place in the index whose term is no lower. */
static size_t place_of(const dg_catalog *catalog, dg_term term)
{
    size_t low = 0;
    for (size_t high = catalog->templates.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (catalog->templates.items[catalog->by_term[middle]].term < term)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const dg_template *dg_template_find(const dg_catalog *catalog, const char *type_id)
{
    const char *hash = strrchr(type_id, '#');
    dg_text wanted = dg_text_of(hash ? hash + 1 : "");
    dg_term term = dg_terms_find(catalog->terms, &(dg_value){.kind = DG_STRING, .text = wanted});
    for (size_t i = place_of(catalog, term); i < catalog->templates.count; i++) {
        const dg_template *template = &catalog->templates.items[catalog->by_term[i]];
        if (template->term != term)
            break;
        if (dg_same(dg_after(type_id, dg_spelling(catalog->terms, template->scheme)), wanted.data))
            return template;
    }
    return NULL;
}

dg_occi_category dg_template_category(dg_arena *arena, const dg_account *account,
                                      const dg_catalog *catalog, const dg_template *template)
{
    dg_term label = dg_graph_object(catalog->graph, template->node, OCCI_LABEL);
    const char *term = dg_spelling(catalog->terms, template->term);
    const char *folder = template->base->rendered.location;
    if (!template->portable)
        folder = dg_concat(arena, folder, account->name, "/");
    return (dg_occi_category){.term = term,
                              .scheme = dg_spelling(catalog->terms, template->scheme),
                              .class = DG_OCCI_MIXIN,
                              .title = dg_spelling(catalog->terms, label ? label : template->node),
                              .rel = template->base->id,
                              .location = dg_concat(arena, folder, term, "/")};
}
