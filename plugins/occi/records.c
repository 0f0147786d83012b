#include "records.h"

/* A Dragoman may list such an image under its provider's scheme too, with the same term. */
#define PORTABLE_IMAGES "urn:dragoman:os_tpl#"

/* Of the first in a list of type identifiers. NULL gives "". */
static const char *term_in(dg_arena *arena, const char *identifiers)
{
    const char *hash = identifiers ? strchr(identifiers, '#') : NULL;
    return hash ? dg_copy_text(arena, (dg_text){hash + 1, strcspn(hash + 1, " ")}) : "";
}

const char *dg_peer_kind_in(const dg_occi_message *entity)
{
    DG_EACH (category, entity->categories)
        if (category->class == DG_OCCI_KIND)
            return category->term;
    return NULL;
}

static void set_end(const dg_peer_reply *reply, json_t *record, const char *name,
                    const char *location)
{
    dg_peer_place end =
        location ? dg_peer_place_of(reply->arena, reply->directory, location) : (dg_peer_place){0};
    if (end.kind)
        json_object_set_new(record, name, json_pack("{ss ss}", "kind", end.kind, "id", end.id));
}

/* What resources and links both have. */
static json_t *record_of(const dg_peer_reply *reply, dg_peer_place place,
                         const dg_occi_attributes *attributes)
{
    json_t *values = json_object();
    DG_EACH (attribute, *attributes)
        json_object_set_new(values, attribute->name, json_string(attribute->value));
    const char *rules = dg_occi_value(attributes, "occi.securitygroup.rules");
    json_t *record = dg_allocated(
        json_pack("{ss ss ss* so}", "kind", place.kind, "id", place.id, "path",
                  dg_peer_path_to(reply->arena, reply->directory, place), "attributes", values));
    if (rules) {
        json_t *array = dg_json_keep(reply->arena, json_loads(rules, 0, NULL));
        if (json_is_array(array))
            json_object_set(record, "rules", array);
        else
            json_object_set_new(record, "opaque", json_true());
    }
    set_end(reply, record, "source", dg_occi_value(attributes, "occi.core.source"));
    set_end(reply, record, "target", dg_occi_value(attributes, "occi.core.target"));
    return record;
}

/* JSON gives a link's id; text gives its location. */
static dg_peer_place place_of_link(const dg_peer_reply *reply, const dg_occi_link *link)
{
    dg_peer_place place = dg_peer_place_of(reply->arena, reply->directory, link->self);
    if (place.kind || !link->categories.count)
        return place;
    const char *slash = strrchr(link->self, '/');
    return (dg_peer_place){term_in(reply->arena, link->categories.items[0]),
                           slash ? slash + 1 : link->self};
}

json_t *dg_peer_entity_record(const dg_peer_reply *reply, const dg_occi_message *entity,
                              const char *id)
{
    json_t *mixins = json_array(), *links = json_array();
    DG_EACH (category, entity->categories)
        if (category->class == DG_OCCI_MIXIN)
            json_array_append_new(mixins, json_string(dg_type_id(reply->arena, category)));
    DG_EACH (link, entity->links) {
        dg_peer_place place = link->self ? place_of_link(reply, link) : (dg_peer_place){0};
        if (!place.kind)
            continue;
        json_t *inner = record_of(reply, place, &link->attributes);
        set_end(reply, inner, "target", link->target);
        json_array_append_new(links, inner);
    }
    json_t *record =
        record_of(reply, (dg_peer_place){dg_peer_kind_in(entity), id}, &entity->attributes);
    json_object_set_new(record, "mixins", mixins);
    json_object_set_new(record, "links", links);
    return record;
}

/* What two mixins must share to be taken for each other; NULL for one of the standard's. */
static const char *likeness_of(dg_arena *arena, const dg_occi_category *mixin)
{
    return dg_after(mixin->scheme, DG_PEER_STANDARD_SCHEMES)
               ? NULL
               : dg_concat(arena, term_in(arena, mixin->rel), " ", mixin->term);
}

static json_int_t count_of(const json_t *counts, const char *likeness)
{
    return json_integer_value(json_object_get(counts, likeness));
}

json_t *dg_peer_model_record(dg_arena *arena, const dg_occi_message *model)
{
    json_t *counts = dg_json_keep(arena, json_object());
    DG_EACH (category, model->categories) {
        const char *likeness = likeness_of(arena, category);
        if (likeness && category->class == DG_OCCI_MIXIN)
            json_object_set_new(counts, likeness, json_integer(count_of(counts, likeness) + 1));
    }
    json_t *categories = json_array();
    DG_EACH (category, model->categories) {
        const char *id = dg_type_id(arena, category), *likeness = likeness_of(arena, category);
        bool is_portable = dg_same(category->scheme, PORTABLE_IMAGES);
        const char *name =
            is_portable || (likeness && count_of(counts, likeness) == 1) ? category->term : id;
        json_array_append_new(categories,
                              json_pack("{ss ss ss ss*}", "id", id, "name", name, "rel",
                                        term_in(arena, category->rel), "title", category->title));
    }
    return json_pack("{so}", "categories", categories);
}
