/* Providers' replies, as the installed mappings read them. */
#include "fuzz.h"

#include "provider/mapping.h"
#include "wire/json.h"
#include "wire/xml.h"

#include <sys/param.h>

static const dg_mapping *mapping_named(const char *name)
{
    static const char *const NAMES[] = {"ec2", "opennebula", "openstack"};
    static const dg_mapping *loaded[DG_COUNT(NAMES)];
    for (size_t i = 0; i < DG_COUNT(NAMES); i++) {
        if (!dg_same(NAMES[i], name))
            continue;
        dg_error error;
        if (!loaded[i])
            loaded[i] = dg_mapping_load(fuzz_lasting_arena(), fuzz_hub(), NAMES[i],
                                        (dg_place){__FILE__, __LINE__}, &error);
        fuzz_require(loaded[i], error.message);
        return loaded[i];
    }
    return NULL;
}

/* How many facts the reply gives when it comes in pieces of this size; -1 if it is refused. */
static long annotate(dg_arena *arena, const dg_mapping *mapping, const dg_reading *reading,
                     dg_text reply, size_t piece)
{
    dg_graph *graph = dg_graph_new(arena, dg_terms_over(arena, mapping->terms), NULL);
    bool is_json = mapping->service->is_rest;
    dg_json_reader *json = is_json ? dg_json_begin(arena, reading, graph) : NULL;
    dg_xml_reader *xml = is_json ? NULL : dg_xml_begin(arena, reading, graph);
    dg_error error;
    for (size_t at = 0; at < reply.size; at += piece) {
        dg_text bytes = {reply.data + at, MIN(piece, reply.size - at)};
        if (!(is_json ? dg_json_feed(json, bytes, &error) : dg_xml_feed(xml, bytes, &error)))
            return -1;
    }
    const char *captured = NULL;
    bool whole = is_json ? dg_json_end(json, &captured, &error) : dg_xml_end(xml, &captured, &error);
    return whole ? (long)dg_graph_size(graph) : -1;
}

/* "MAPPING OPERATION" on a line, then that operation's reply. */
void fuzz_reply(dg_arena *arena, dg_text input)
{
    const dg_mapping *mapping = mapping_named(fuzz_take(arena, &input, " ").data);
    const char *call = fuzz_take(arena, &input, "\n").data;
    if (!mapping)
        return;
    DG_EACH (selector, mapping->selectors) {
        if (!dg_same(selector->read->call, call))
            continue;
        long at_once = annotate(arena, mapping, selector->read->reading, input, input.size);
        long in_pieces = annotate(arena, mapping, selector->read->reading, input, 7);
        fuzz_require(at_once == in_pieces || MIN(at_once, in_pieces) < 0,
                     "a reply says the same however it is cut");
        return;
    }
}
