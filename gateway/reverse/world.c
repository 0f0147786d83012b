#include "reverse/world.h"

#include "base/toil.h"
#include "enact/lookup.h"
#include "enact/whereabouts.h"
#include "provider/observe.h"
#include "reverse/apply.h"
#include "reverse/facts.h"
#include "reverse/kept.h"
#include "reverse/keys.h"
#include "reverse/names.h"

#include <stdlib.h>

enum {
    MOST_READ_BY_ID = 8
};

typedef struct {
    const dg_served_class *class;
    bool is_whole;
    dg_strings ids;
} need;

typedef struct {
    dg_served_call *call;
    dg_call_stage *next;
    DG_VECTOR(need) needs;
    size_t unfinished;
    const dg_error *error;
    dg_term node; /* whose aspect is read */
} survey;

/* One provider's share. */
typedef struct {
    survey *whole;
    const dg_site *site;
    const dg_catalog *catalog;
    dg_arena *scratch; /* of its lookup, until the view is in the world */
    dg_view view;
} part;

static bool is_at(const dg_served_call *call, const need *of, const char *id, const dg_site *site)
{
    return of->class->kind && dg_site_of(call->engine, call->user, id) == site;
}

/* With no id, all of the class. A link is read with its source. */
static void add_need(survey *self, dg_term node, const char *id)
{
    const dg_serving *serving = self->call->serving;
    const dg_served_class *class = dg_serving_class(serving, node);
    need *found = NULL;
    DG_EACH (each, self->needs)
        found = each->class == class ? each : found;
    if (!class)
        return;
    bool is_new = !found;
    if (is_new) {
        DG_PUSH(self->call->arena, self->needs, {.class = class});
        found = &self->needs.items[self->needs.count - 1];
    }
    if (id)
        DG_PUSH(self->call->arena, found->ids, id);
    found->is_whole |= !id || found->ids.count > MOST_READ_BY_ID;
    for (size_t i = 0; is_new && i < class->needs.count; i++)
        add_need(self, class->needs.items[i], NULL);
}

static void list_needs(survey *self)
{
    dg_served_call *call = self->call;
    bool names_listed = false;
    call->slice = call->served->slice;
    DG_EACH (input, call->inputs)
        if (input->class) {
            add_need(self, input->class->node, dg_name_source(call, input->value));
            names_listed |= input->class->node == call->served->lists;
            call->slice = input->class->node == call->served->lists ? call->slice : NULL;
        }
    DG_EACH (node, call->made)
        add_need(self, call->served->makes, dg_name_source(call, *node));
    if (!names_listed)
        add_need(self, call->served->lists, NULL);
    DG_EACH (class, call->served->reads)
        add_need(self, *class, NULL);
}

/* The classes whose records a list can do without. */
static dg_term_list list_spared(const survey *self)
{
    const dg_served_call *call = self->call;
    dg_term_list spared = {0};
    DG_EACH (class, call->serving->classes) {
        bool is_spared = call->slice && class->is_apart;
        DG_EACH (each, self->needs)
            is_spared &= each->class != class;
        if (is_spared)
            DG_PUSH(call->arena, spared, class->node);
    }
    return spared;
}

static bool concerns(const dg_served_call *call, const need *each, const dg_site *site)
{
    DG_EACH (id, each->ids)
        if (is_at(call, each, *id, site))
            return true;
    /* A template may be at any provider. */
    return (each->is_whole || !each->class->kind) && each->class->hub_class &&
           each->class->hub_class != OCCI_RULE;
}

static void ask(void *context, const dg_catalog *catalog, dg_terms *terms, dg_queries *queries)
{
    part *self = context;
    dg_arena *arena = self->whole->call->arena;
    self->catalog = catalog;
    DG_EACH (each, self->whole->needs) {
        const dg_category *kind = each->class->kind;
        if (kind && each->is_whole)
            dg_view_queries(self->site, kind, NULL, terms, arena, queries);
        DG_EACH (id, each->ids)
            if (!each->is_whole && is_at(self->whole->call, each, *id, self->site))
                dg_view_queries(self->site, kind, *id, terms, arena, queries);
    }
}

static void take_view(void *context)
{
    const part *self = context;
    dg_view view = self->view;
    dg_served_call *call = self->whole->call;
    dg_term_list nodes = {0}, copied = {0};
    view.sees_deleting = true;
    DG_EACH (each, self->whole->needs) {
        const dg_served_class *class = each->class;
        if (!concerns(call, each, self->site))
            continue;
        if (class->kind && class->kind->source)
            class = dg_serving_class_for(call->serving, class->kind->source->node);
        if (!class || !dg_terms_include(call->arena, &copied, class->node))
            continue;
        if (class->kind)
            dg_facts_of_entities(call, &view, class, &nodes);
        else
            dg_facts_of_templates(call, &view, self->catalog, class,
                                  each->is_whole ? NULL : &each->ids, &nodes);
        if (class->kind && class == each->class && each->is_whole)
            dg_kept_sweep(call, self->site, class);
    }
    dg_facts_of_operations(call, self->site);
    dg_kept_load_on(call, self->site, &nodes);
}

static const dg_ruleset *rules_for(const dg_served_call *call)
{
    return call->slice ? call->slice->rules : call->serving->down;
}

static void map_down(void *context)
{
    survey *self = context;
    dg_served_call *call = self->call;
    dg_error error;
    dg_apply_steps(call, &call->served->firsts);
    dg_apply_notes(call);
    dg_keys_digest(call);
    if (!dg_infer(rules_for(call), call->world, call->arena, NULL, &error))
        self->error = dg_duplicate(call->arena, &error, sizeof error);
}

static void go_on(void *context)
{
    const survey *self = context;
    if (self->error)
        dg_call_fail_with(self->call, self->error);
    else
        self->next(self->call);
}

static void conclude(survey *self)
{
    const dg_served_call *call = self->call;
    if (--self->unfinished)
        return;
    if (self->error)
        go_on(self);
    else
        dg_toil_start(&(dg_toil){call->arena, call->engine->loop,
                                 dg_observation_is_large(call->world), map_down, go_on, self});
}

static void free_scratch(void *context)
{
    part *self = context;
    dg_arena_free(self->scratch);
    self->scratch = NULL;
}

static void end_part(void *self)
{
    free_scratch(self);
    conclude(((part *)self)->whole);
}

static void on_observed(void *context, const dg_view *view, const dg_error *error)
{
    part *self = context;
    const dg_served_call *call = self->whole->call;
    if (error) {
        self->whole->error = dg_duplicate(call->arena, error, sizeof *error);
        end_part(self);
        return;
    }
    self->view = *view;
    dg_toil_start(&(dg_toil){call->arena, call->engine->loop, dg_view_is_large(view), take_view,
                             end_part, self});
}

/* The lookup looks again for one that is so new that its provider may be lagging. */
static void look_at(survey *self, const dg_site *site)
{
    dg_served_call *call = self->call;
    part *share = DG_NEW(call->arena, part);
    *share = (part){.whole = self, .site = site};
    dg_lookup lookup = {.site = site, .user = call->user, .done = on_observed, .context = share};
    bool is_needed = false;
    DG_EACH (each, self->needs) {
        is_needed |= concerns(call, each, site);
        DG_EACH (id, each->ids)
            if (is_at(call, each, *id, site)) {
                lookup.kind = each->class->kind;
                lookup.id = *id;
            }
    }
    if (!is_needed)
        return;
    self->unfinished++;
    lookup.arena = share->scratch = dg_arena_new();
    dg_arena_defer(call->arena, free_scratch, share);
    dg_look_over(&lookup, ask);
}

static void say(dg_served_call *call, dg_term property, const char *text)
{
    dg_graph_add(call->world, call->serving->word.call, property, dg_call_string(call, text));
}

static void describe_call(dg_served_call *call)
{
    const __typeof__(call->serving->word) *word = &call->serving->word;
    const char *digits = dg_spelling(call->terms, dg_call_node(call, "", call->user->name));
    say(call, word->region, call->received.region);
    say(call, word->home, call->sites.items[0]->account->name);
    say(call, word->user, call->user->name);
    say(call, word->number,
        dg_format(call->arena, "%012llu", strtoull(digits + 2, NULL, 16) % 1000000000000ULL));
    if (!call->served->lists)
        say(call, word->now, dg_date_spell(call->arena, (long long)dg_date()));
    if (call->served->changes)
        say(call, word->fresh, dg_spelling(call->terms, dg_call_node(call, "", NULL)));
    if (call->has_ordered)
        dg_graph_add(call->world, word->call, word->ordered, DG_TRUE);
    DG_EACH (name, call->user->providers) {
        say(call, word->alias, *name);
        const dg_provider_config *provider = dg_config_provider(call->engine->config, *name);
        DG_EACH (alias, provider->regions)
            say(call, word->alias, *alias);
    }
    for (size_t i = 0; i < call->sites.count; i++) {
        char letters[] = {(char)('a' + i % 26), (char)(i < 26 ? 0 : 'a' + i / 26 % 26), 0};
        dg_term node = dg_blank(call->terms);
        dg_graph_add(call->world, node, RDF_TYPE, word->Site);
        dg_graph_add(call->world, node, word->letter, dg_call_string(call, letters));
        dg_term provider = dg_call_string(call, call->sites.items[i]->account->name);
        dg_graph_add(call->world, node, OCCI_PROVIDER, provider);
        dg_graph_add(call->world, node, word->siteOf, provider);
        const dg_mapping *mapping = call->sites.items[i]->account->mapping;
        if (mapping->firewall.names_groups)
            dg_graph_add(call->world, node, DG_HONOURS, OCCI_PEER_GROUP);
        if (mapping->firewall.confines)
            dg_graph_add(call->world, node, DG_HONOURS, OCCI_CONFINED);
    }
}

void dg_world_read(dg_served_call *call, dg_call_stage *next)
{
    survey *self = DG_NEW(call->arena, survey);
    *self = (survey){.call = call, .next = next, .unfinished = 1};
    call->world = dg_graph_new(call->arena, call->terms, call->serving->catalog);
    describe_call(call);
    list_needs(self);
    dg_term_list spared = list_spared(self);
    DG_EACH (site, call->sites) {
        dg_kept_load(call, *site, &spared);
        look_at(self, *site);
    }
    conclude(self);
}

static void on_aspect(void *context, const dg_view *view, const dg_error *error)
{
    const survey *self = context;
    dg_served_call *call = self->call;
    if (error) {
        dg_call_fail_with(call, error);
        return;
    }
    const dg_terms *terms = dg_graph_terms(view->graph);
    dg_term encoded = dg_graph_object(view->graph, DG_NONE, OCCI_ENCODED_BOOT_LOG);
    dg_term plain = dg_graph_object(view->graph, DG_NONE, OCCI_BOOT_LOG);
    if (encoded || plain)
        dg_graph_add(call->world, self->node, OCCI_ENCODED_BOOT_LOG,
                     dg_call_string(
                         call, encoded ? dg_spelling(terms, encoded)
                                       : dg_base64(call->arena, dg_value_of(terms, plain)->text)));
    self->next(call);
}

void dg_world_read_aspect(dg_served_call *call, dg_term node, dg_call_stage *next)
{
    const char *id = dg_call_text(call, call->world, node, OCCI_ID);
    const dg_site *site = dg_call_site(call, dg_call_text(call, call->world, node, OCCI_PROVIDER));
    survey *self = DG_NEW(call->arena, survey);
    *self = (survey){.call = call, .next = next, .node = node};
    if (!id || !site)
        next(call);
    else if (!dg_aspect_selector(site->account->mapping, call->served->aspect))
        dg_call_fail(call, "unsupported", "%s is not supported by %s", call->served->name,
                     site->account->name);
    else
        dg_look_up(&(dg_lookup){call->arena, site, call->user,
                                dg_serving_class(call->serving, call->served->on)->kind, id,
                                call->served->aspect, on_aspect, self});
}
