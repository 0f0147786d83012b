#include "enact/locks.h"

void dg_want_lock(dg_operation *operation, const dg_category *kind, const char *id, bool as_target)
{
    const char *known_as = dg_overlay_draft(operation->site->engine->overlay, kind, id).row.id;
    DG_EACH (lock, operation->locks)
        if (lock->of.kind == kind && dg_same(lock->of.id, known_as))
            return;
    DG_PUSH(operation->arena, operation->locks,
            {{kind, dg_copy(operation->arena, known_as)}, as_target && kind->shared});
}

static bool conflict(const dg_operation *one, const dg_operation *other)
{
    DG_EACH (mine, one->locks)
        DG_EACH (theirs, other->locks)
            if (mine->of.kind == theirs->of.kind && !(mine->shared && theirs->shared) &&
                dg_same(mine->of.id, theirs->of.id))
                return !other->dry_run;
    return false;
}

bool dg_is_blocked(const dg_operation *operation)
{
    if (operation->holds_locks || operation->dry_run || !operation->locks.count)
        return false;
    bool older = true;
    for (const dg_operation *other = TAILQ_FIRST(&operation->site->operations); other;
         other = TAILQ_NEXT(other, peers)) {
        older = older && other != operation;
        if (other != operation && (older || other->holds_locks) && conflict(operation, other))
            return true;
    }
    return false;
}

/* Should the delete fail, it is for the delete to put back what the older one had changed. */
static void inherit_undo(dg_operation *heir, const dg_operation *older)
{
    DG_EACH (old, older->before) {
        dg_term subject = dg_import(heir->terms, older->terms, old->subject);
        if (old->subject == older->subject &&
            !dg_triples_object(&heir->before, subject, old->predicate))
            DG_PUSH(heir->arena, heir->before,
                    {subject, old->predicate, dg_import(heir->terms, older->terms, old->object)});
    }
}

void dg_supersede(dg_operation *operation)
{
    for (dg_operation *older = TAILQ_FIRST(&operation->site->operations); older != operation;
         older = TAILQ_NEXT(older, peers))
        if (older->request->entity.kind == operation->request->entity.kind &&
            older->request->intent != DG_DELETE && !older->dry_run && !older->superseded &&
            dg_same(older->entity_id, operation->entity_id)) {
            older->superseded = true;
            inherit_undo(operation, older);
            dg_operation_wake(older);
        }
}

void dg_wake_unblocked(const dg_site *site)
{
    for (dg_operation *each = TAILQ_FIRST(&site->operations); each; each = TAILQ_NEXT(each, peers))
        if (each->phase == DG_AIMING && each->waiting && !dg_is_blocked(each))
            dg_operation_wake(each);
}
