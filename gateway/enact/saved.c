#include "enact/saved.h"

const char *const DG_INTENT_NAMES[] = {
    [DG_CREATE] = "create", [DG_UPDATE] = "update", [DG_REPLACE] = "replace",
    [DG_INVOKE] = "action", [DG_DELETE] = "delete", NULL};

static void deed_fields(const dg_sheet *sheet, void *item)
{
    dg_deed *deed = item;
    dg_sheet_moment(sheet, "at", &deed->at);
    dg_sheet_text(sheet, "action", &deed->action);
    dg_sheet_flag(sheet, "is_call", &deed->is_call);
    dg_sheet_text(sheet, "text", &deed->text);
    dg_sheet_text(sheet, "state", &deed->state);
    dg_sheet_text(sheet, "error", &deed->error);
    dg_sheet_seconds(sheet, "took", &deed->took);
}

void dg_transcribe_summary(const dg_sheet *sheet, dg_request *request)
{
    dg_operation *operation = sheet->operation;
    const char *account = operation->site->account->key;
    dg_sheet_text(sheet, "account", &account);
    request->intent = dg_sheet_choice(sheet, "intent", DG_INTENT_NAMES, request->intent);
    dg_sheet_category(sheet, "kind", &request->entity.kind);
    if (!request->entity.kind)
        dg_sheet_refuse(sheet, "kind");
    dg_sheet_category(sheet, "action", &request->action);
    dg_sheet_text(sheet, "entity", &operation->entity_id);
    dg_sheet_flag(sheet, "acknowledged", &operation->acknowledged);
    dg_sheet_text(sheet, "outcome", &operation->outcome);
    dg_sheet_error(sheet, "failure", &operation->failure);
    dg_sheet_text(sheet, "unsettled", &operation->aftermath.unsettled);
    dg_sheet_text(sheet, "held", &operation->held);
    dg_sheet_moment(sheet, "due", &operation->aftermath.due);
    dg_sheet_moment(sheet, "watch_until", &operation->aftermath.watch_until);
    DG_SHEET_LIST(sheet, "history", operation->history, deed_fields);
}

typedef struct {
    dg_pair attribute;
    const dg_category *end;
} saved_value;

static void value_fields(const dg_sheet *sheet, void *item)
{
    saved_value *value = item;
    dg_sheet_pair(sheet, &value->attribute);
    dg_sheet_category(sheet, "end", &value->end);
}

static bool may_aim_again(const dg_operation *operation)
{
    return operation->phase == DG_AIMING || (operation->choice.movable && !operation->outcome);
}

/* Once the goal is made, values serve only to describe a new entity. */
static void transcribe_values(const dg_sheet *sheet, dg_draft *draft, const dg_category *action)
{
    DG_VECTOR(saved_value) values = {0};
    DG_EACH (given, draft->values)
        if (!given->attribute->secret || may_aim_again(sheet->operation))
            DG_PUSH(sheet->scratch, values, {{given->attribute->name, given->text}, given->end});
    DG_SHEET_LIST(sheet, "values", values, value_fields);
    for (size_t i = 0; sheet->reading && !sheet->error->cause && i < values.count; i++) {
        dg_pair pair = values.items[i].attribute;
        const dg_attribute *attribute = action ? dg_attribute_named(action, pair.name) : NULL;
        if (!attribute && draft->kind)
            attribute = dg_attribute_named(draft->kind, pair.name);
        if (attribute)
            DG_PUSH(sheet->operation->arena, draft->values,
                    {.attribute = attribute, .text = pair.value, .end = values.items[i].end});
        else
            dg_sheet_refuse(sheet, pair.name);
    }
}

static void link_fields(const dg_sheet *sheet, void *link)
{
    dg_sheet_category(sheet, "kind", &((dg_draft *)link)->kind);
    transcribe_values(sheet, link, NULL);
}

static void id_fields(const dg_sheet *sheet, void *id)
{
    dg_sheet_text(sheet, "id", id);
}

static void flag_fields(const dg_sheet *sheet, void *flag)
{
    dg_sheet_category(sheet, "id", flag);
}

static void transcribe_request(const dg_sheet *sheet, dg_request *request)
{
    dg_operation *operation = sheet->operation;
    dg_sheet_flag(sheet, "movable", &operation->choice.movable);
    dg_sheet_flag(sheet, "promised", &operation->choice.promised);
    dg_sheet_text(sheet, "id", &request->id);
    dg_sheet_text(sheet, "path", &request->path);
    if (!operation->outcome)
        transcribe_values(sheet, &request->entity, request->action);
    if (!may_aim_again(operation))
        return;
    dg_sheet_text(sheet, "bid", &operation->choice.bid);
    DG_SHEET_LIST(sheet, "chosen", operation->choice.templates, id_fields);
    DG_SHEET_LIST(sheet, "former_providers", operation->former_providers, id_fields);
    dg_sheet_text(sheet, "provider", &request->provider);
    DG_SHEET_LIST(sheet, "links", request->links, link_fields);
    DG_SHEET_LIST(sheet, "templates", request->templates, id_fields);
    DG_SHEET_LIST(sheet, "flags", request->flags, flag_fields);
}

static void name_fields(const dg_sheet *sheet, void *item)
{
    dg_name *name = item;
    dg_sheet_category(sheet, "kind", &name->kind);
    dg_sheet_text(sheet, "id", &name->id);
    if (!name->kind || !name->id)
        dg_sheet_refuse(sheet, "id");
}

static void lock_fields(const dg_sheet *sheet, void *item)
{
    dg_lock *lock = item;
    name_fields(sheet, &lock->of);
    dg_sheet_flag(sheet, "shared", &lock->shared);
}

void dg_transcribe_work(const dg_sheet *sheet, dg_request *request)
{
    static const char *const PHASES[] = {[DG_AIMING] = "aiming",
                                         [DG_RUNNING] = "running",
                                         [DG_UNDOING] = "undoing",
                                         [DG_CLOSING] = "closing",
                                         NULL};
    dg_operation *operation = sheet->operation;
    operation->phase = dg_sheet_choice(sheet, "phase", PHASES, operation->phase);
    transcribe_request(sheet, request);
    dg_sheet_text(sheet, "tenant", &operation->tenant);
    dg_sheet_text(sheet, "claim", &operation->claim);
    dg_sheet_text(sheet, "twin_key", &operation->twin_key);
    dg_sheet_moment(sheet, "deadline", &operation->deadline);
    dg_sheet_moment(sheet, "still_since", &operation->still_since);
    dg_sheet_count(sheet, "rounds", &operation->aftermath.rounds);
    dg_sheet_flag(sheet, "suspect", &operation->suspect);
    dg_sheet_flag(sheet, "superseded", &operation->superseded);
    dg_sheet_flag(sheet, "cancelled", &operation->cancelled);
    dg_sheet_flag(sheet, "holds_locks", &operation->holds_locks);
    dg_sheet_flag(sheet, "found_message", &operation->found_message);
    dg_sheet_flag(sheet, "spares_auxiliaries", &operation->spares_auxiliaries);
    dg_sheet_flag(sheet, "found_no_room", &operation->found_no_room);
    dg_sheet_flag(sheet, "touched", &operation->touched);
    DG_SHEET_LIST(sheet, "doomed", operation->doomed, name_fields);
    if (sheet->reading || operation->former_locks.count)
        DG_SHEET_LIST(sheet, "locks", operation->former_locks, lock_fields);
    else
        DG_SHEET_LIST(sheet, "locks", operation->locks, lock_fields);
}
