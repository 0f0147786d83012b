#include "front/repeats.h"

#include "base/digest.h"

static const char *digest_of(dg_arena *arena, const char *id, const dg_occi_attribute *given)
{
    return dg_sha256(arena,
                     dg_text_of(dg_format(arena, "%s %s=%s", id, given->name, given->value)));
}

void dg_remember_attributes(dg_visit *visit, const dg_site *site, dg_handle made)
{
    dg_arena *arena = visit->exchange->arena;
    dg_marks marks = dg_marks_on(site, visit->user, made, arena);
    DG_EACH (given, visit->message.attributes)
        DG_PUSH(arena, marks.digests, digest_of(arena, made.id, given));
    dg_marks_put(site, visit->user, &marks);
    visit->staged = true;
}

void dg_drop_repeated_attributes(dg_visit *visit, const dg_view *view, dg_entity entity)
{
    dg_marks marks = dg_view_marks(view, entity.kind, entity.id);
    dg_occi_attributes *attributes = &visit->message.attributes;
    size_t kept = 0;
    DG_EACH (given, *attributes) {
        const dg_attribute *attribute = dg_attribute_named(entity.kind, given->name);
        bool unshown = attribute && !attribute->stored && attribute->type != DG_RULES_VALUE &&
                       !dg_graph_has(view->graph, entity.node, attribute->property, DG_NONE);
        if (!unshown || !dg_strings_have(&marks.digests, digest_of(view->arena, entity.id, given)))
            attributes->items[kept++] = *given;
    }
    attributes->count = kept;
}
