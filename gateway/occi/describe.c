#include "occi/describe.h"

#include "occi/firewall.h"
#include "occi/value.h"

static const char *text_of(const dg_describer *self, dg_term node, dg_term property)
{
    dg_term value = dg_graph_object(self->graph, node, property);
    return value ? dg_spelling(dg_graph_terms(self->graph), value) : NULL;
}

const char *dg_location(dg_arena *arena, const char *origin, const dg_category *kind,
                        const char *id)
{
    return dg_concat(arena, origin, kind->rendered.location, id);
}

/* NULL for a node without an id. */
static const char *path_of(const dg_describer *self, const dg_category *kind, dg_term node)
{
    const char *id = text_of(self, node, OCCI_ID);
    return id ? dg_location(self->arena, "", kind, id) : NULL;
}

/* Its value is NULL if there is nothing to show. */
static dg_occi_attribute attribute_of(const dg_describer *self, const dg_category *kind,
                                      dg_term node, const dg_attribute *attribute)
{
    const char *name = attribute->name;
    if (attribute->type == DG_RULES_VALUE)
        return (dg_occi_attribute){name, DG_OCCI_ARRAY,
                                   dg_firewall_render(self->arena, self->graph, node)};
    dg_term value =
        attribute->secret ? DG_NONE : dg_graph_object(self->graph, node, attribute->property);
    if (!value)
        return (dg_occi_attribute){0};
    if (attribute->type == DG_REFERENCE_VALUE)
        return (dg_occi_attribute){
            name, DG_OCCI_STRING,
            path_of(self, dg_end_kind(self->graph, kind, node, attribute->property), value)};
    const dg_value *held = dg_value_of(dg_graph_terms(self->graph), value);
    bool is_number = held->kind == DG_INTEGER || held->kind == DG_REAL;
    dg_occi_type type = is_number                  ? DG_OCCI_NUMBER
                        : held->kind == DG_BOOLEAN ? DG_OCCI_BOOLEAN
                                                   : DG_OCCI_STRING;
    return (dg_occi_attribute){name, type, held->text.data};
}

/* Says whether the entity has the category, which is its kind or one of that kind's mixins. */
static bool add_attributes(const dg_describer *self, const dg_category *kind, dg_term node,
                           const dg_category *category, dg_occi_attributes *attributes)
{
    size_t before = attributes->count;
    DG_EACH (attribute, category->attributes) {
        dg_occi_attribute rendered = attribute_of(self, kind, node, attribute);
        if (rendered.value)
            DG_PUSH(self->arena, *attributes, rendered);
    }
    return attributes->count > before ||
           (category->sets && dg_graph_has(self->graph, node, category->sets, DG_TRUE));
}

static void add_link(const dg_describer *self, const dg_category *kind, dg_term node,
                     dg_occi_message *message)
{
    const dg_category *target = dg_end_kind(self->graph, kind, node, OCCI_TARGET);
    dg_occi_link link = {.target =
                             path_of(self, target, dg_graph_object(self->graph, node, OCCI_TARGET)),
                         .rel = target->id,
                         .self = path_of(self, kind, node)};
    if (!link.target || !link.self)
        return;
    DG_PUSH(self->arena, link.categories, kind->id);
    add_attributes(self, kind, node, kind, &link.attributes);
    DG_EACH (mixin, kind->mixins)
        if (add_attributes(self, kind, node, *mixin, &link.attributes))
            DG_PUSH(self->arena, link.categories, (*mixin)->id);
    DG_PUSH(self->arena, message->links, link);
}

static void add_links(const dg_describer *self, const dg_category *kind, dg_term node,
                      dg_occi_message *message)
{
    DG_EACH (link_kind, kind->links)
        DG_EACH_MATCH (link, self->graph, DG_NONE, OCCI_SOURCE, node)
            if (dg_graph_has(self->graph, link.triple.subject, RDF_TYPE, (*link_kind)->node))
                add_link(self, *link_kind, link.triple.subject, message);
    DG_EACH (action, kind->actions)
        if (dg_graph_has(self->graph, node, OCCI_OFFERS, (*action)->node))
            DG_PUSH(self->arena, message->links,
                    {.target = dg_concat(self->arena, message->self,
                                         "?action=", (*action)->rendered.term),
                     .rel = (*action)->id});
}

static void add_category(const dg_describer *self, const char *term, const char *scheme,
                         dg_occi_class class, dg_occi_message *message)
{
    if (term)
        DG_PUSH(self->arena, message->categories, {.term = term, .scheme = scheme, .class = class});
}

void dg_describe(const dg_describer *describer, const dg_category *kind, dg_term node,
                 dg_occi_message *message)
{
    message->form = DG_OCCI_ENTITY;
    message->self = path_of(describer, kind, node);
    if (kind->source) {
        message->source_kind = kind->source->id;
        message->target_kind = dg_end_kind(describer->graph, kind, node, OCCI_TARGET)->id;
    }
    add_category(describer, kind->rendered.term, kind->rendered.scheme, DG_OCCI_KIND, message);
    add_attributes(describer, kind, node, kind, &message->attributes);
    DG_EACH (each, kind->mixins) {
        const dg_category *mixin = *each;
        dg_term template =
            mixin->chosen_by ? dg_graph_object(describer->graph, node, mixin->chosen_by) : DG_NONE;
        if (template)
            add_category(describer, text_of(describer, template, OCCI_TERM),
                         text_of(describer, template, OCCI_SCHEME), DG_OCCI_MIXIN, message);
        if (add_attributes(describer, kind, node, mixin, &message->attributes))
            add_category(describer, mixin->rendered.term, mixin->rendered.scheme, DG_OCCI_MIXIN,
                         message);
    }
    if (kind->listed_as)
        add_category(describer, text_of(describer, node, OCCI_TERM),
                     text_of(describer, node, OCCI_SCHEME), DG_OCCI_MIXIN, message);
    add_category(describer, text_of(describer, node, OCCI_PROVIDER), DG_PROVIDER_SCHEME,
                 DG_OCCI_MIXIN, message);
    add_links(describer, kind, node, message);
}
