#include "base/json.h"

static void release(void *document)
{
    json_decref(document);
}

json_t *dg_json_keep(dg_arena *arena, json_t *document)
{
    dg_arena_defer(arena, release, document);
    return document;
}

static int append(const char *bytes, size_t size, void *buffer)
{
    dg_append_text(buffer, (dg_text){bytes, size});
    return 0;
}

const char *dg_json_spell(dg_arena *arena, const json_t *document, size_t flags)
{
    dg_buffer text = {.arena = arena};
    json_dump_callback(document, append, &text, flags | JSON_ENCODE_ANY);
    return dg_buffer_string(&text);
}
