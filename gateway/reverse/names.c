#include "reverse/names.h"

#include "enact/whereabouts.h"

#include <stdlib.h>

enum {
    MOST_REMEMBERED = 100 * 1000
};

/* An entry is two strings in a row: the node, and "PREFIX OCCI-ID". */
static const char *source_in(const char *entry)
{
    return entry + strlen(entry) + 1;
}

void dg_names_forget(dg_reverse *reverse)
{
    dg_table_clear(&reverse->names_by_source, NULL);
    dg_table_clear(&reverse->names, free);
}

static void remember(dg_reverse *reverse, const char *node, const char *source)
{
    if (reverse->names.count >= MOST_REMEMBERED || dg_table_get(&reverse->names, node))
        dg_names_forget(reverse);
    char *entry = dg_allocated(malloc(strlen(node) + strlen(source) + 2));
    stpcpy(stpcpy(entry, node) + 1, source);
    dg_table_put(&reverse->names, entry, entry);
    dg_table_put(&reverse->names_by_source, source_in(entry), entry);
}

dg_term dg_name_of(const dg_served_call *call, const dg_served_class *class, const char *id)
{
    dg_reverse *reverse = call->engine->reverse;
    reverse->source.size = 0;
    dg_append(&reverse->source, class->prefix);
    dg_append(&reverse->source, " ");
    dg_append(&reverse->source, id);
    const char *source = dg_buffer_string(&reverse->source);
    const char *known = dg_table_get(&reverse->names_by_source, source);
    if (known)
        return dg_call_string(call, known);
    dg_term node = dg_call_node(call, class->prefix, id);
    remember(reverse, dg_spelling(call->terms, node), source);
    return node;
}

dg_term dg_name_entity(dg_served_call *call, const dg_served_class *class, const char *id)
{
    dg_term node = dg_name_of(call, class, id);
    if (dg_graph_add(call->world, node, OCCI_ID, dg_call_string(call, id)))
        dg_graph_add(call->world, node, OCCI_PROVIDER,
                     dg_string(call->terms, dg_provider_of(call->engine, call->user, id)));
    return node;
}

const char *dg_name_source(const dg_served_call *call, dg_term node)
{
    const char *entry = dg_table_get(&call->engine->reverse->names, dg_spelling(call->terms, node));
    return entry ? dg_copy(call->arena, strchr(source_in(entry), ' ') + 1) : NULL;
}
