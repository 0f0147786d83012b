#include "enact/obey.h"

#include "enact/answer.h"
#include "enact/history.h"
#include "enact/liens.h"
#include "enact/oversight.h"
#include "enact/overtake.h"
#include "enact/repeat.h"

static bool has_order_before(dg_store *store, const char *id, dg_bidding end)
{
    for (dg_bidding bidding = 0; bidding < end; bidding++)
        if (dg_bidder(store, id, bidding))
            return true;
    return false;
}

bool dg_has_orders(dg_store *store, const char *id)
{
    return has_order_before(store, id, DG_BIDDINGS);
}

bool dg_orders_rouse(dg_store *store, const char *id)
{
    return has_order_before(store, id, DG_ANSWER);
}

void dg_forget_orders(dg_store *store, const char *id)
{
    for (dg_bidding bidding = 0; bidding < DG_BIDDINGS; bidding++)
        if (dg_bidder(store, id, bidding))
            dg_forget_bidding(store, id, bidding);
}

static void give_leave(dg_operation *operation, const char *what, const char *by)
{
    operation->paused = operation->suspect = false;
    operation->setbacks = 0;
    dg_history_remark(operation, "%s by %s", what, by);
}

static void cancel(dg_operation *operation, const char *by)
{
    if (operation->outcome || operation->phase == DG_UNDOING)
        return;
    give_leave(operation, "cancelled", by);
    operation->cancelled = true;
    if (!operation->failure.cause)
        dg_fail(&operation->failure, DG_CONFLICT, "operation %s was cancelled", operation->id);
}

static void do_as_bidden(dg_operation *operation, dg_bidding bidding, const char *by)
{
    if (bidding == DG_ABANDON)
        operation->abandoner = dg_copy(operation->arena, by);
    else if (bidding == DG_CANCEL)
        cancel(operation, by);
    else if (bidding == DG_RETRY)
        give_leave(operation, "retried", by);
    else if (bidding == DG_ANSWER)
        operation->awaited = operation->overdue = true;
    else
        dg_give_way_to(operation, bidding, by);
}

/* An order to abandon stays until the operation has ended, so that no crash can lose it. */
void dg_obey(dg_operation *operation)
{
    dg_store *store = dg_store_of(operation);
    if (operation->leaving)
        return;
    for (dg_bidding bidding = 0; bidding < DG_BIDDINGS; bidding++) {
        const char *by = dg_bidder(store, operation->id, bidding);
        if (by)
            do_as_bidden(operation, bidding, by);
        if (by && bidding != DG_ABANDON)
            dg_forget_bidding(store, operation->id, bidding);
    }
    if (operation->accepted)
        dg_journal(operation, NULL);
    dg_acknowledge_if_due(operation);
    dg_operation_wake(operation);
}

/* Its provider may come back into the configuration, and the entity must then show. */
static void unmark_entity(const dg_core *core, const json_t *document)
{
    const char *term = dg_json_string(document, "kind");
    const char *id = dg_json_string(document, "entity");
    const char *account = dg_json_string(document, "account");
    const dg_category *kind = term ? dg_hub_kind(core->hub, dg_text_of(term)) : NULL;
    if (!kind || !id || !account || json_object_get(document, "outcome"))
        return;
    const char *colon = strchr(account, ':');
    dg_overlay *overlay = dg_overlay_of(core->overlays, colon ? colon + 1 : NULL);
    dg_note note = dg_overlay_draft(overlay, kind, id);
    note.pending = note.deleting = false;
    note.row.message = "an operation on it was abandoned half-way";
    dg_overlay_put(overlay, kind, &note);
}

static void abandon_row(const dg_core *core, dg_operation_row row)
{
    static const char *const OF_OPEN_ONES[] = {"work", "graphs", "held", "due"};
    dg_arena *scratch = dg_arena_new();
    json_t *document = dg_document_in(scratch, &row);
    unmark_entity(core, document);
    dg_abandon_claim(core->store, &row, document);
    for (size_t i = 0; i < DG_COUNT(OF_OPEN_ONES); i++)
        json_object_del(document, OF_OPEN_ONES[i]);
    if (core->current->overseer)
        core->current->overseer->write_off(core->current->core, row.id);
    row.status = "abandoned";
    row.document = dg_json_spell(scratch, document, JSON_COMPACT);
    dg_store_put_operation(core->store, &row);
    dg_lift_liens_by_id(core->store, row.id);
    dg_arena_free(scratch);
}

bool dg_obey_unread(const dg_core *core, const dg_operation_row *row)
{
    bool ends = dg_bidder(core->store, row->id, DG_ABANDON);
    if (ends)
        abandon_row(core, *row);
    dg_forget_orders(core->store, row->id);
    return ends;
}
