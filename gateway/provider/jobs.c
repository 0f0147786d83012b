#include "provider/jobs.h"

static bool fits(dg_entry template, const dg_signature *signature)
{
    const char *path = dg_entry_text(template, "at");
    return signature && (!path || dg_same(path, ".") || dg_reply_may_have(signature, path));
}

bool dg_jobs_read(dg_entry manifest, const dg_signature *signature, dg_reading *reading,
                  dg_error *error)
{
    dg_entries templates = dg_entry_children(manifest, "jobs");
    DG_EACH (template, templates)
        if (fits(*template, signature) &&
            !dg_reading_add_records(reading, template->document, template->node, error))
            return false;
    return true;
}

static bool is_used(dg_entry template, const dg_mapping *mapping)
{
    DG_EACH (action, mapping->domain->actions)
        if (action->call && fits(template, dg_service_find(mapping->service, action->call)))
            return true;
    return false;
}

bool dg_jobs_check(dg_entry manifest, const dg_mapping *mapping, dg_error *error)
{
    dg_entries templates = dg_entry_children(manifest, "jobs");
    DG_EACH (template, templates) {
        dg_place place = dg_entry_place(*template, "at");
        dg_term class = dg_graph_object(template->document->graph, template->node, RDF_TYPE);
        if (!is_used(*template, mapping))
            return dg_fail_at(error, place, "no action's reply has a job there");
        if (!dg_selector_find(&mapping->selectors, class, mapping->domain->identity))
            return dg_fail_at(error, place, "these jobs need a class, and a read of it by id");
    }
    return true;
}
