#include "enact/asked.h"

#include "enact/erasure.h"
#include "enact/rule_changes.h"
#include "provider/templates.h"

typedef struct {
    const dg_operation *operation;
    const dg_view *view;
    dg_asked *asked;
    dg_term_list overridden;   /* properties that a chosen template decides */
    const dg_category *preset; /* the hub's own template, if one is chosen */
    dg_error *error;
} annotator;

static void inform(const annotator *self, dg_term node, dg_term property, dg_term value)
{
    DG_PUSH(self->view->arena, self->asked->facts, {node, property, value});
}

static void claim(const annotator *self, dg_triple fact, const char *name, dg_keepsake keepsake)
{
    inform(self, fact.subject, fact.predicate, fact.object);
    DG_PUSH(self->view->arena, self->asked->claims, {fact, name, keepsake});
}

static dg_term present_value(const annotator *self, dg_term node, dg_term property)
{
    dg_term value = dg_graph_object(self->view->graph, node, property);
    return value ? value : DG_NOTHING;
}

dg_term dg_stamp(const dg_operation *operation, const char *series, size_t number)
{
    const char *prefix = dg_concat(operation->sight_arena, operation->id, series, "");
    return dg_string(operation->terms, dg_text_of(dg_numbered(operation->sight_arena,
                                                              dg_text_of(prefix), number, "")));
}

static void add_newcomer(const annotator *self, dg_term class, const char *name, dg_term node)
{
    claim(self, (dg_triple){node, RDF_TYPE, class}, name, (dg_keepsake){0});
    inform(self, node, DG_IS_NEW, DG_TRUE);
    inform(self, node, DG_STAMP, dg_stamp(self->operation, "-", self->asked->newcomers++));
}

static dg_term find_end(const annotator *self, const dg_given *reference)
{
    const char *term = reference->end->rendered.term;
    bool is_acted_on =
        reference->attribute->property == OCCI_ORIGIN && reference->attribute->required;
    dg_term node = dg_view_find(self->view, reference->end, reference->text).node;
    if (!node)
        dg_fail(self->error, is_acted_on ? DG_MISSING : DG_INVALID, "%s has no %s %s",
                self->operation->site->account->name, term, reference->text);
    else if (!dg_is_resource(self->operation, node))
        dg_fail(self->error, DG_CONFLICT, "the %s %s is not at its provider", term,
                reference->text);
    else
        return node;
    return DG_NONE;
}

static bool add_rules(const annotator *self, dg_entity group, const dg_given *given)
{
    dg_rule_changes changes = {0};
    if (!dg_compare_rules(self->view, group, given->text, &changes, self->error))
        return false;
    self->asked->removed = changes.removed;
    DG_EACH (each, changes.added) {
        dg_term node = dg_blank(self->operation->terms);
        add_newcomer(self, OCCI_RULE, each->name, node);
        inform(self, node, OCCI_PART_OF, group.node);
        dg_triples facts = dg_firewall_facts(self->view->arena, self->operation->terms, each->rule,
                                             node, each->peer);
        DG_EACH (fact, facts)
            claim(self, *fact, each->name, (dg_keepsake){0});
    }
    if (changes.confined)
        claim(self, (dg_triple){group.node, OCCI_CONFINED, changes.confined},
              "a limit on outbound traffic in occi.securitygroup.rules", (dg_keepsake){0});
    return true;
}

static bool add_value(const annotator *self, const dg_category *kind, dg_term node,
                      const dg_given *given, dg_term inline_target)
{
    const dg_attribute *attribute = given->attribute;
    dg_term present = present_value(self, node, attribute->property);
    if (attribute->type == DG_RULES_VALUE)
        return add_rules(self, (dg_entity){kind, node, NULL}, given);
    if (given->end && self->operation->request->intent != DG_CREATE)
        return dg_same(given->text, dg_spelling(self->operation->terms,
                                                present_value(self, present, OCCI_ID))) ||
               dg_fail(self->error, DG_FORBIDDEN, "%s is immutable", attribute->name);
    dg_term value =
        given->end ? find_end(self, given) : dg_value_term(self->operation->terms, given);
    if (!value)
        return false;
    if (given->end && attribute->property == OCCI_TARGET && given->end != kind->targets.items[0])
        inform(self, node, OCCI_TARGET_KIND, given->end->node);
    if (value == present || dg_terms_have(&self->overridden, attribute->property))
        return true;
    /* In a create, only the gateway can have put one. */
    if (attribute->immutable && self->operation->request->intent != DG_CREATE)
        return dg_fail(self->error, DG_FORBIDDEN, "%s is immutable", attribute->name);
    dg_keepsake keepsake = {
        attribute->stored ? kind : NULL, inline_target, {attribute->name, given->text}};
    claim(self, (dg_triple){node, attribute->property, value},
          attribute->secret ? attribute->name
                            : dg_concat(self->view->arena, attribute->name, "=", given->text),
          keepsake);
    return true;
}

static bool add_values(const annotator *self, const dg_draft *draft, dg_term node,
                       dg_term inline_target)
{
    DG_EACH (given, draft->values)
        if (!add_value(self, draft->kind, node, given, inline_target))
            return false;
    return true;
}

static bool add_template(annotator *self, dg_entity entity, const char *id)
{
    const dg_template *template = dg_template_find(self->operation->catalog, id);
    if (!template || !dg_may_use_template(self->operation->site, self->operation->user,
                                          self->view->arena, self->operation->catalog, template))
        return dg_fail(self->error, DG_MISSING, "%s has no template %s",
                       self->operation->site->account->name, id);
    dg_triple fact = {entity.node, template->base->chosen_by, template->node};
    dg_term earlier = dg_triples_object(&self->asked->facts, fact.subject, fact.predicate);
    if (earlier && earlier != fact.object)
        return dg_fail(self->error, DG_INVALID, "a request may name one %s",
                       template->base->rendered.term);
    if (fact.object == present_value(self, fact.subject, fact.predicate))
        return true;
    claim(self, fact, id, (dg_keepsake){0});
    DG_EACH (property, template->base->overrides)
        DG_PUSH(self->view->arena, self->overridden, *property);
    return true;
}

/* No provider knows the hub's own templates, so the overlay keeps which one an entity has. */
static void claim_preset(const annotator *self, dg_entity entity, const dg_category *preset,
                         bool chosen)
{
    claim(self, (dg_triple){entity.node, preset->sets, chosen ? DG_TRUE : DG_NOTHING}, preset->id,
          (dg_keepsake){
              entity.kind, DG_NONE, {DG_NOTED_PRESET, chosen ? preset->rendered.term : ""}});
}

static bool add_preset(annotator *self, dg_entity entity, const dg_category *preset)
{
    const dg_category *base = preset->parent;
    dg_intent intent = self->operation->request->intent;
    if (intent == DG_REPLACE && present_value(self, entity.node, preset->sets) == DG_TRUE)
        return true;
    if (self->preset || dg_triples_object(&self->asked->facts, entity.node, base->chosen_by))
        return dg_fail(self->error, DG_INVALID, "a request may name one %s", base->rendered.term);
    self->preset = preset;
    claim_preset(self, entity, preset, true);
    DG_EACH (value, preset->presets) {
        dg_triple fact = {entity.node, value->predicate, value->object};
        bool overrides = dg_terms_have(&base->overrides, fact.predicate);
        if (overrides && fact.object != present_value(self, entity.node, fact.predicate))
            claim(self, fact, preset->id, (dg_keepsake){0});
        else if (intent == DG_CREATE)
            inform(self, entity.node, fact.predicate, fact.object);
        DG_PUSH(self->view->arena, self->overridden, fact.predicate);
    }
    return true;
}

/* An entity that is given another size no longer has its preset. */
static void end_preset(const annotator *self, dg_entity entity, const dg_category *preset)
{
    DG_EACH (fact, self->asked->facts)
        if (fact->subject == entity.node &&
            (fact->predicate == preset->parent->chosen_by ||
             dg_terms_have(&preset->parent->overrides, fact->predicate))) {
            claim_preset(self, entity, preset, false);
            return;
        }
}

static bool add_flag(annotator *self, dg_entity entity, const dg_category *flag)
{
    if (flag->presets.count)
        return add_preset(self, entity, flag);
    if (present_value(self, entity.node, flag->sets) != DG_TRUE)
        claim(self, (dg_triple){entity.node, flag->sets, DG_TRUE}, flag->id, (dg_keepsake){0});
    return true;
}

/* Only what the overlay could hold is a mere label, whose removal loses nothing else. */
static void erase_omitted(const annotator *self, dg_entity entity, const dg_category *definer)
{
    const dg_operation *operation = self->operation;
    DG_EACH (attribute, definer->attributes)
        if (attribute->stored && !attribute->immutable &&
            !dg_draft_value(&operation->request->entity, attribute->property) &&
            dg_graph_has(self->view->graph, entity.node, attribute->property, DG_NONE) &&
            dg_can_erase(self->view, entity, attribute->property))
            add_value(self, entity.kind, entity.node, &(dg_given){attribute, "", NULL}, DG_NONE);
    DG_EACH (mixin, definer->mixins)
        erase_omitted(self, entity, *mixin);
}

static bool add_mixins_and_values(annotator *self, dg_entity entity)
{
    const dg_request *request = self->operation->request;
    DG_EACH (template, request->templates)
        if (!add_template(self, entity, *template))
            return false;
    DG_EACH (flag, request->flags)
        if (!add_flag(self, entity, *flag))
            return false;
    if (!add_values(self, &request->entity, entity.node, DG_NONE))
        return false;
    if (request->intent == DG_REPLACE)
        erase_omitted(self, entity, entity.kind);
    DG_EACH (mixin, entity.kind->mixins)
        if ((*mixin)->presets.count && !self->preset &&
            present_value(self, entity.node, (*mixin)->sets) == DG_TRUE)
            end_preset(self, entity, *mixin);
    return true;
}

static bool add_inline_link(const annotator *self, dg_term source, const dg_draft *link,
                            size_t position)
{
    dg_terms *terms = self->operation->terms;
    dg_term target = find_end(self, dg_draft_value(link, OCCI_TARGET));
    dg_term node = dg_blank(terms);
    add_newcomer(self, link->kind->node, link->kind->id, node);
    inform(self, node, OCCI_SOURCE, source);
    inform(self, node, OCCI_POSITION, dg_integer(terms, (int64_t)position));
    return target && add_values(self, link, node, target);
}

/* A full update may repeat the links that its entity was made with, but it makes none. */
static bool check_link(const annotator *self, dg_entity source, const dg_draft *wanted)
{
    const dg_view *view = self->view;
    const dg_given *target = dg_draft_value(wanted, OCCI_TARGET);
    dg_entities links = dg_view_links(view, source);
    DG_EACH (link, links) {
        dg_term id = present_value(self, present_value(self, link->node, OCCI_TARGET), OCCI_ID);
        if (link->kind == wanted->kind &&
            dg_same(dg_spelling(self->operation->terms, id), target->text))
            return true;
    }
    return dg_fail(self->error, DG_INVALID,
                   "a PUT leaves links as they are; create the link to %s by itself", target->text);
}

/* A target state counts as changed even if it seems to hold: a booting machine is inactive too. */
static bool add_action(const annotator *self, dg_entity entity, const dg_category *action)
{
    const dg_operation *operation = self->operation;
    dg_term state = present_value(self, entity.node, OCCI_STATE);
    if (!operation->mapping->support[action->index].offered)
        return dg_fail(self->error, DG_INVALID, "%s cannot %s a %s: its mapping has no such action",
                       operation->site->account->name, action->rendered.term,
                       entity.kind->rendered.term);
    if (state != action->to && !dg_terms_have(&action->from, state))
        return dg_fail(self->error, DG_CONFLICT, "%s does not apply to a %s that is %s",
                       action->rendered.term, entity.kind->rendered.term,
                       dg_spelling(operation->terms, state));
    inform(self, entity.node, OCCI_INVOKED, action->node);
    if (action->to)
        inform(self, entity.node, OCCI_STATE, action->to);
    return true;
}

static void withdraw_claims(const annotator *self, dg_term node, const dg_term_list *decided)
{
    size_t kept = 0;
    DG_EACH (each, self->asked->claims) {
        dg_term property = each->fact.predicate;
        bool is_met = dg_terms_have(decided, property) ||
                      dg_after(dg_spelling(self->operation->terms, property), DG_ALLOCATION);
        if (each->fact.subject != node || !is_met)
            self->asked->claims.items[kept++] = *each;
    }
    self->asked->claims.count = kept;
}

/* What the broker has matched, and what the size that it chose decides, is no longer the mapping's
 * to honour. */
static bool add_choice(annotator *self, dg_entity entity)
{
    dg_terms *terms = self->operation->terms;
    const char *bid = self->operation->choice.bid;
    if (bid)
        inform(self, entity.node, dg_iri(terms, DG_ALLOCATION "bid"),
               dg_string(terms, dg_text_of(bid)));
    self->overridden.count = 0;
    DG_EACH (template, self->operation->choice.templates)
        if (!add_template(self, entity, *template))
            return false;
    withdraw_claims(self, entity.node, &self->overridden);
    self->overridden.count = 0;
    return true;
}

bool dg_annotate_request(const dg_operation *operation, const dg_view *view, dg_entity entity,
                         dg_asked *asked, dg_error *error)
{
    const dg_request *request = operation->request;
    annotator self = {.operation = operation, .view = view, .asked = asked, .error = error};
    if (!operation->mapping->support[entity.kind->index].class)
        return dg_fail(error, DG_INVALID, "%s cannot make that: its mapping lacks the kind %s",
                       operation->site->account->name, entity.kind->rendered.term);
    if (request->intent == DG_CREATE && !dg_may_create(operation->site, entity.kind))
        return dg_fail(error, DG_FORBIDDEN, "%s has allowed_images set, so no image can be saved",
                       operation->site->account->name);
    if (request->intent == DG_CREATE)
        add_newcomer(&self, entity.kind->node, entity.kind->id, entity.node);
    if ((request->action && !add_action(&self, entity, request->action)) ||
        !add_mixins_and_values(&self, entity) ||
        (request->intent == DG_CREATE && !add_choice(&self, entity)))
        return false;
    for (size_t i = 0; i < request->links.count; i++) {
        const dg_draft *link = &request->links.items[i];
        if (!(request->intent == DG_CREATE ? add_inline_link(&self, entity.node, link, i + 1)
                                           : check_link(&self, entity, link)))
            return false;
    }
    return true;
}
