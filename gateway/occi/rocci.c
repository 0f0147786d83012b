#include "occi/rocci.h"

#include "occi/hub.h"

#define OWN_SCHEME DG_SCHEME_PREFIX "infrastructure#"
#define SCHEME_WITH_HOST "http://dragoman.invalid/infrastructure#"

static void rename_scheme(dg_occi_message *message, const char *from, const char *to)
{
    DG_EACH (category, message->categories)
        if (dg_same(category->scheme, from))
            category->scheme = to;
}

static void encode_commas(dg_arena *arena, dg_occi_attributes *attributes)
{
    DG_DETACH(arena, *attributes);
    DG_EACH (attribute, *attributes) {
        dg_buffer encoded = {.arena = arena};
        for (const char *each = attribute->value; *each; each++)
            dg_append_text(&encoded, *each == ',' ? dg_text_of("%2C") : (dg_text){each, 1});
        attribute->value = dg_buffer_string(&encoded);
    }
}

dg_occi_message dg_rocci_adapt(dg_arena *arena, dg_occi_message message, bool in_headers)
{
    DG_DETACH(arena, message.categories);
    rename_scheme(&message, OWN_SCHEME, SCHEME_WITH_HOST);
    if (in_headers && message.form == DG_OCCI_ENTITY) {
        DG_DETACH(arena, message.locations);
        DG_PUSH(arena, message.locations, message.self);
        encode_commas(arena, &message.attributes);
        DG_DETACH(arena, message.links);
        DG_EACH (link, message.links)
            encode_commas(arena, &link->attributes);
    }
    return message;
}

void dg_rocci_restore(dg_occi_message *message)
{
    rename_scheme(message, SCHEME_WITH_HOST, OWN_SCHEME);
    DG_EACH (member, message->members)
        dg_rocci_restore(member);
}
