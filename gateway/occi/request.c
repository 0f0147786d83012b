#include "occi/request.h"

enum {
    MAX_INLINE_LINKS = 32
};

typedef struct {
    dg_arena *arena;
    const dg_hub *hub;
    dg_request *request;
    dg_error *error;
} filler;

const dg_given *dg_draft_value(const dg_draft *draft, dg_term property)
{
    DG_EACH (given, draft->values)
        if (given->attribute->property == property)
            return given;
    return NULL;
}

static bool add_value(const filler *self, dg_draft *draft, const dg_attribute *attribute,
                      const char *text)
{
    dg_given given;
    if (!dg_value_check(self->arena, draft->kind, attribute, text, &given, self->error))
        return false;
    const dg_given *earlier = dg_draft_value(draft, attribute->property);
    if (!earlier && attribute->property)
        DG_PUSH(self->arena, draft->values, given);
    return !earlier || dg_same(earlier->text, given.text) ||
           dg_fail(self->error, DG_INVALID, "%s contradicts a value given before", attribute->name);
}

/* Some clients repeat a mixin's values beside it. */
static bool is_preset(const dg_request *request, const dg_attribute *attribute)
{
    DG_EACH (flag, request->flags)
        DG_EACH (preset, (*flag)->presets)
            if (preset->predicate == attribute->property)
                return true;
    return false;
}

/* Clients invent ids for what they create, and sources for its inline links, and repeat the kinds
 * of a link's ends. None of these says anything. */
static bool says_nothing(const filler *self, const dg_draft *draft, const char *name)
{
    bool is_inline = draft != &self->request->entity;
    return dg_same(name, "occi.core.id") || (is_inline && dg_same(name, "occi.core.source")) ||
           (draft->kind->source &&
            (dg_same(name, "occi.core.source.kind") || dg_same(name, "occi.core.target.kind")));
}

static bool add_attributes(const filler *self, dg_draft *draft, const dg_category *definer,
                           const dg_occi_attributes *attributes)
{
    dg_intent intent = self->request->intent;
    DG_EACH (given, *attributes) {
        const dg_attribute *attribute = dg_attribute_named(definer, given->name);
        if (says_nothing(self, draft, given->name) ||
            (attribute && attribute->immutable &&
             (intent == DG_REPLACE || self->request->path || is_preset(self->request, attribute))))
            continue;
        if (!attribute)
            return dg_fail(self->error, DG_INVALID, "%s has no attribute %s",
                           definer->rendered.term, given->name);
        if (attribute->immutable && intent == DG_CREATE)
            return dg_fail(self->error, DG_FORBIDDEN, "%s is immutable", given->name);
        if (given->type == DG_OCCI_ARRAY && attribute->type != DG_RULES_VALUE)
            return dg_fail(self->error, DG_INVALID, "%s takes one value, not an array",
                           given->name);
        if (!add_value(self, draft, attribute, given->value))
            return false;
    }
    return true;
}

static bool check_required(const filler *self, const dg_draft *draft, const dg_category *definer)
{
    DG_EACH (attribute, definer->attributes)
        if (attribute->required && !dg_draft_value(draft, attribute->property))
            return dg_fail(self->error, DG_INVALID, "%s needs the attribute %s",
                           definer->rendered.term, attribute->name);
    return true;
}

static bool add_own_mixin(const filler *self, const char *id)
{
    dg_request *request = self->request;
    const char *provider = dg_after(id, DG_PROVIDER_SCHEME);
    if (!provider) {
        /* An image is rendered with its own template, which a PUT may echo. */
        if (request->intent != DG_REPLACE || !request->entity.kind->listed_as)
            DG_PUSH(self->arena, request->templates, id);
        return true;
    }
    if (request->provider && !dg_same(request->provider, provider))
        return dg_fail(self->error, DG_INVALID, "the request names two providers, %s and %s",
                       request->provider, provider);
    request->provider = provider;
    return true;
}

static bool add_category(const filler *self, const dg_category *kind, const char *id)
{
    const dg_category *category = dg_hub_find(self->hub, id);
    if (!category && dg_after(id, DG_SCHEME_PREFIX))
        return add_own_mixin(self, id);
    if (!category)
        return dg_fail(self->error, DG_MISSING, "there is no category %s", id);
    if (dg_categories_have(&kind->mixins, category)) {
        if (category->sets && !dg_categories_have(&self->request->flags, category))
            DG_PUSH(self->arena, self->request->flags, category);
        return true;
    }
    if (category == kind || category == self->request->action)
        return true;
    return dg_fail(
        self->error, category->rendered.class == DG_OCCI_MIXIN ? DG_FORBIDDEN : DG_INVALID,
        "the %s %s does not belong in this request about a %s",
        dg_occi_class_name(category->rendered.class), category->rendered.term, kind->rendered.term);
}

static bool add_categories(const filler *self, const dg_occi_message *message)
{
    const dg_category *kind = self->request->entity.kind;
    bool names_kind = false;
    DG_EACH (category, message->categories) {
        const char *id = dg_type_id(self->arena, category);
        names_kind = names_kind || dg_same(id, kind->id);
        if (!add_category(self, kind, id))
            return false;
    }
    return names_kind || self->request->intent != DG_CREATE ||
           dg_fail(self->error, DG_INVALID,
                   "the request must name its kind: Category: %s; scheme=\"%s\"; class=\"kind\"",
                   kind->rendered.term, kind->rendered.scheme);
}

/* The category says it; failing that, the target does. */
static const dg_category *kind_of_link(const filler *self, const dg_occi_link *link)
{
    DG_EACH (kind, self->request->entity.kind->links)
        DG_EACH (target, (*kind)->targets)
            if (link->categories.count ? dg_strings_have(&link->categories, (*kind)->id)
                                       : strstr(link->target, (*target)->rendered.location) != NULL)
                return *kind;
    dg_fail(self->error, DG_INVALID, "a %s cannot have this link to %s",
            self->request->entity.kind->rendered.term, link->target);
    return NULL;
}

static bool add_link(const filler *self, const dg_occi_link *link)
{
    if (self->request->links.count == MAX_INLINE_LINKS)
        return dg_fail(self->error, DG_TOO_LARGE, "a request may have %d links", MAX_INLINE_LINKS);
    dg_draft draft = {.kind = kind_of_link(self, link)};
    if (!draft.kind)
        return false;
    DG_EACH (id, link->categories)
        if (!add_category(self, draft.kind, dg_copy(self->arena, *id)))
            return false;
    if (!add_value(self, &draft, dg_attribute_named(draft.kind, "occi.core.target"),
                   link->target) ||
        !add_attributes(self, &draft, draft.kind, &link->attributes))
        return false;
    DG_PUSH(self->arena, self->request->links, draft);
    return true;
}

static bool add_links(const filler *self, const dg_occi_message *message)
{
    DG_EACH (link, message->links) {
        dg_intent intent = self->request->intent;
        if ((intent == DG_REPLACE && link->self) || strstr(link->target, "?action="))
            continue;
        if (intent != DG_CREATE && intent != DG_REPLACE)
            return dg_fail(self->error, DG_INVALID,
                           "only a create may have inline links; create the link by itself");
        if (!add_link(self, link))
            return false;
    }
    return true;
}

/* The action's parameters become the attributes that have their properties. */
static void turn_into_create(dg_arena *arena, dg_request *request)
{
    dg_draft made = {.kind = request->action->creates};
    DG_EACH (attribute, made.kind->attributes) {
        const dg_given *parameter = dg_draft_value(&request->entity, attribute->property);
        if (attribute->property == OCCI_ORIGIN)
            DG_PUSH(arena, made.values, {attribute, request->id, request->entity.kind});
        else if (parameter)
            DG_PUSH(arena, made.values, {attribute, parameter->text, NULL});
    }
    *request = (dg_request){.intent = DG_CREATE, .entity = made, .provider = request->provider};
}

bool dg_request_fill(dg_arena *arena, const dg_hub *hub, const dg_occi_message *message,
                     dg_request *request, dg_error *error)
{
    filler self = {arena, hub, request, error};
    dg_draft *entity = &request->entity;
    const dg_category *definer = request->action ? request->action : entity->kind;
    DG_EACH (attribute, message->attributes)
        if (request->intent == DG_CREATE && dg_same(attribute->name, "occi.core.id"))
            request->id = dg_copy(arena, attribute->value);
    if (!add_categories(&self, message) ||
        !add_attributes(&self, entity, definer, &message->attributes) || !add_links(&self, message))
        return false;
    if (request->action && (request->templates.count || request->flags.count))
        return dg_fail(error, DG_INVALID, "an action takes no template or other mixin");
    if ((request->intent == DG_CREATE || request->action) &&
        !check_required(&self, entity, definer))
        return false;
    if (request->action && request->action->creates)
        turn_into_create(arena, request);
    return true;
}

static void write_draft(dg_buffer *out, const dg_draft *draft)
{
    dg_appendf(out, "%s\n", draft->kind->id);
    DG_EACH (given, draft->values)
        dg_appendf(out, "%s=%s\n", given->attribute->name, given->text);
}

const char *dg_request_fingerprint(dg_arena *arena, const dg_request *request)
{
    dg_buffer out = {.arena = arena};
    dg_appendf(&out, "%d %s %s %s\n", request->intent, request->provider ? request->provider : "",
               request->id ? request->id : "", request->path ? request->path : "");
    write_draft(&out, &request->entity);
    DG_EACH (link, request->links)
        write_draft(&out, link);
    DG_EACH (template, request->templates)
        dg_appendf(&out, "%s\n", *template);
    DG_EACH (flag, request->flags)
        dg_appendf(&out, "%s\n", (*flag)->id);
    return dg_buffer_string(&out);
}
