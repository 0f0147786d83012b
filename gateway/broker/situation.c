#include "broker/situation.h"

#include "broker/admission.h"
#include "broker/tender.h"
#include "enact/view.h"
#include "provider/templates.h"

typedef struct {
    dg_arena *arena;
    const dg_inquiry *inquiry;
    dg_graph *graph;
    dg_terms *terms;
} narrator;

static dg_term from_hub(const narrator *self, dg_term term)
{
    return dg_import(self->terms, self->inquiry->engine->hub->terms, term);
}

static void add_value(const narrator *self, const dg_given *given)
{
    const dg_attribute *attribute = given->attribute;
    if (attribute->secret || given->end || attribute->type == DG_RULES_VALUE || !*given->text)
        return;
    dg_term property = from_hub(self, attribute->property);
    if (dg_graph_has(self->graph, AL_REQUEST, property, DG_NONE)) /* a preset's */
        return;
    if (property != AL_WANTS_SOFTWARE) {
        dg_graph_add(self->graph, AL_REQUEST, property, dg_value_term(self->terms, given));
        return;
    }
    char *rest = dg_copy(self->arena, given->text);
    for (const char *package; (package = strtok_r(rest, ", ", &rest));)
        dg_state_text(self->graph, AL_REQUEST, property, package);
}

static void add_request(const narrator *self, bool pinned)
{
    const dg_request *request = self->inquiry->request;
    const dg_user *user = self->inquiry->user;
    dg_graph_add(self->graph, AL_REQUEST, RDF_TYPE, from_hub(self, request->entity.kind->node));
    dg_graph_add(self->graph, AL_REQUEST, AL_PINNED, pinned ? DG_TRUE : DG_FALSE);
    if (self->inquiry->impossible)
        dg_graph_add(self->graph, AL_REQUEST, AL_IMPOSSIBLE, DG_TRUE);
    dg_state_text(self->graph, AL_REQUEST, AL_USER, user->name);
    DG_EACH (group, user->groups)
        dg_state_text(self->graph, AL_REQUEST, AL_GROUP, *group);
    DG_EACH (flag, request->flags)
        DG_EACH (preset, (*flag)->presets)
            dg_graph_add(self->graph, AL_REQUEST, from_hub(self, preset->predicate),
                         from_hub(self, preset->object));
    DG_EACH (given, request->entity.values)
        add_value(self, given);
}

static void add_software(const narrator *self, const dg_candidate *candidate, dg_term image,
                         const char *native_id)
{
    const dg_provider_config *config = candidate->site->account->config;
    DG_EACH (software, config->sale.software)
        DG_EACH (named, config->images)
            if (dg_same(named->name, software->image) && dg_same(named->value, native_id))
                DG_EACH (package, software->packages)
                    dg_state_text(self->graph, image, AL_SOFTWARE, *package);
}

static dg_term add_image(const narrator *self, const dg_candidate *candidate,
                         const dg_template *template, size_t position)
{
    static const dg_term COPIED[] = {AL_RUNS, AL_NEEDS_DISK, AL_NEEDS_MEMORY};
    const dg_catalog *catalog = candidate->catalog;
    dg_term image = dg_blank(self->terms);
    dg_graph_add(self->graph, candidate->node, AL_HAS_IMAGE, image);
    dg_state_number(self->graph, image, AL_POSITION, (double)position);
    dg_state_text(self->graph, image, AL_TEMPLATE,
                  dg_concat(self->arena, dg_spelling(catalog->terms, template->scheme),
                            dg_spelling(catalog->terms, template->term), ""));
    for (size_t i = 0; i < DG_COUNT(COPIED); i++)
        dg_copy_listed(catalog, template->node, COPIED[i], self->graph, image);
    add_software(self, candidate, image, dg_spelling(catalog->terms, template->node));
    return image;
}

/* The image is the one that the request names, or else any that the configuration does. */
static void add_templates(const narrator *self, const dg_candidate *candidate)
{
    const dg_catalog *catalog = candidate->catalog;
    dg_term provider = candidate->node;
    DG_EACH (id, self->inquiry->request->templates) {
        const dg_template *named = dg_template_find(catalog, *id);
        if (!named ||
            !dg_may_use_template(candidate->site, self->inquiry->user, self->arena, catalog, named))
            dg_state_text(self->graph, provider, AL_LACKS_TEMPLATE, *id);
        else if (dg_is_size(named))
            dg_state_text(self->graph, provider, AL_NAMED_SIZE,
                          dg_spelling(catalog->terms, named->node));
        else
            dg_graph_add(self->graph, add_image(self, candidate, named, 0), AL_NAMED, DG_TRUE);
    }
    if (dg_graph_has(self->graph, provider, AL_HAS_IMAGE, DG_NONE))
        return;
    for (size_t i = 0; i < candidate->stock->images.count; i++)
        add_image(self, candidate, candidate->stock->images.items[i], i);
}

static void add_provider(const narrator *self, dg_candidate *candidate, size_t position)
{
    dg_graph *graph = self->graph;
    const dg_account *account = candidate->site->account;
    const dg_category *kind = self->inquiry->request->entity.kind;
    dg_offer common = dg_common_offer(candidate);
    dg_term node = candidate->node = dg_state_provider(self->arena, graph, &common);
    dg_state_number(graph, node, AL_POSITION, (double)position);
    dg_state_number(graph, node, AL_MACHINES, (double)dg_machines_at(candidate->site));
    if (account->config->sale.is_stated)
        dg_graph_add(graph, node, AL_HAS_TERMS, DG_TRUE);
    /* A peer that could never serve it is no own cloud from which it would spill. */
    const dg_error *failure = candidate->failure;
    if (failure && dg_may_bid(candidate->site) &&
        (failure->cause == DG_INVALID || failure->cause == DG_MISSING))
        dg_state_text(graph, node, AL_UNFIT, failure->message);
    if (!account->mapping->support[kind->index].class)
        dg_state_text(graph, node, AL_LACKS_KIND, kind->rendered.term);
    if (!candidate->catalog)
        dg_graph_add(graph, node, AL_UNHEARD, DG_TRUE);
    if (!candidate->catalog || !kind->boots)
        return;
    if (candidate->stock->sized)
        dg_graph_add(graph, node, AL_SIZED, DG_TRUE);
    dg_copy_listed(candidate->catalog, DG_ACCOUNT, AL_USUAL_MEMORY, graph, node);
    add_templates(self, candidate);
}

dg_graph *dg_situation_of(dg_arena *arena, const dg_inquiry *inquiry, bool pinned,
                          dg_candidates *candidates)
{
    dg_terms *terms = dg_terms_over(arena, inquiry->engine->market->terms);
    narrator self = {arena, inquiry, dg_graph_new(arena, terms, NULL), terms};
    add_request(&self, pinned);
    for (size_t i = 0; i < candidates->count; i++)
        add_provider(&self, &candidates->items[i], i);
    return self.graph;
}
