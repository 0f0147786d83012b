#include "enact/expect.h"

#include "base/clock.h"

#include <math.h>

/* For what is not new, and so seldom missed. */
static const double BRIEF_PATIENCE = 3;

void dg_expect(dg_operation *operation, dg_term node, double patience)
{
    DG_EACH (each, operation->expectations)
        if (each->node == node) {
            each->patience = patience;
            return;
        }
    DG_PUSH(operation->arena, operation->expectations, {node, patience, 0});
}

void dg_expect_subject(dg_operation *operation)
{
    if (!dg_is_resource(operation, operation->subject))
        return;
    dg_note note = dg_overlay_draft(operation->site->overlay, operation->request->entity.kind,
                                    operation->entity_id);
    dg_expect(operation, operation->subject,
              fmax(note.new_until - dg_now(), fmin(BRIEF_PATIENCE, operation->mapping->settle)));
}

void dg_expect_little(dg_operation *operation)
{
    DG_EACH (each, operation->expectations)
        each->patience =
            dg_is_seen(operation, each->node) ? fmin(each->patience, BRIEF_PATIENCE) : 0;
}

bool dg_is_expected(const dg_operation *operation, dg_term node)
{
    DG_EACH (each, operation->expectations)
        if (each->node == node && !dg_terms_have(&operation->destroyed, node))
            return each->missed_at == 0 ? each->patience > 0
                                        : dg_now() < each->missed_at + each->patience;
    return false;
}

void dg_note_absences(dg_operation *operation)
{
    DG_EACH (each, operation->expectations)
        if (dg_is_seen(operation, each->node))
            each->missed_at = 0;
        else if (each->missed_at == 0)
            each->missed_at = dg_now();
}

bool dg_misses_expected(const dg_operation *operation)
{
    DG_EACH (each, operation->expectations)
        if (!dg_is_seen(operation, each->node) && dg_is_expected(operation, each->node))
            return true;
    return false;
}

bool dg_looked_too_soon(const dg_operation *operation)
{
    dg_view view = dg_users_view(operation, operation->sight_arena);
    DG_EACH (lock, operation->locks) {
        /* Any but a create names only its first. The ends of links are locked without being read.
         */
        bool is_named = operation->request->intent == DG_CREATE || lock == operation->locks.items;
        if (is_named && operation->setbacks < DG_LAGGING_LOOKS &&
            dg_view_lags(&view, lock->of.kind, lock->of.id))
            return true;
    }
    return false;
}
