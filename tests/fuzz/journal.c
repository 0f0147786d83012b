/* What the state holds, which may be damaged or from another version. */
#include "fuzz.h"

#include "enact/journal.h"
#include "enact/resume.h"
#include "front/operation_views.h"

static void on_catalog(void *context, const dg_catalog *catalog, const dg_error *error)
{
    fuzz_require(!error, "the sandbox has a catalog");
    *(const dg_catalog **)context = catalog;
}

static const dg_catalog *catalog_of(const dg_site *site, dg_arena *arena)
{
    const dg_catalog *catalog = NULL;
    dg_catalogs_get(site->catalogs, site->account, arena, on_catalog, &catalog);
    while (!catalog)
        event_base_loop(site->engine->loop, EVLOOP_ONCE);
    return catalog;
}

/* A document, taken for an entity's note and for an operation. That is shown, read for resuming and
 * written again, but is not run. */
void fuzz_journal(dg_arena *arena, dg_text input)
{
    dg_note note = dg_note_parse(arena, "a_vm-1", input.data);
    dg_note_spell(arena, &note);

    static const dg_engine *engine;
    static const dg_catalog *catalog;
    if (!engine) {
        engine = fuzz_engine(fuzz_lasting_arena());
        catalog = catalog_of(engine->sites.items[0], fuzz_lasting_arena());
    }
    dg_operation_row row = {
        .id = "1", .provider = "a", .user = "admin", .status = "running", .document = input.data};
    json_t *document = dg_document_in(arena, &row);
    json_decref(dg_operation_in_full(engine, &row, document));
    json_decref(dg_operation_trace(&row, document));
    dg_error error;
    dg_operation *operation = dg_resume(engine, &row, &error);
    if (!operation)
        return;
    if (dg_take_catalog(operation, catalog, &error))
        dg_row_of(operation, arena);
    dg_operation_free(operation);
}
