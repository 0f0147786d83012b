#include "plan/order.h"

/* Making or destroying a node touches all of its properties, and whatever refers to it. */
static bool touches(dg_triple write, const dg_triples *facts)
{
    if (write.predicate != DG_GONE && write.predicate != RDF_TYPE)
        return dg_triples_object(facts, write.subject, write.predicate);
    return dg_triples_have(facts, (dg_triple){.subject = write.subject}) ||
           dg_triples_have(facts, (dg_triple){.object = write.subject});
}

static bool disturbs(const dg_step *writer, const dg_step *other)
{
    DG_EACH (write, writer->writes)
        if (touches(*write, &other->reads) || touches(*write, &other->writes) ||
            touches(*write, &other->replaced))
            return true;
    return false;
}

/* Whether these facts could be what the negation forbids: they fit each of its patterns whose
 * property they speak of. */
static bool could_violate(const dg_triples *facts, const dg_triples *absence)
{
    bool bears = false;
    DG_EACH (pattern, *absence) {
        if (!dg_triples_have(facts, (dg_triple){.predicate = pattern->predicate}))
            continue;
        if (!dg_triples_have(facts, *pattern))
            return false;
        bears = true;
    }
    return bears;
}

static bool must_follow(const dg_step *later, const dg_step *earlier)
{
    if (later->comes_last && !earlier->comes_last)
        return true;
    DG_EACH (lock, later->locks)
        if (dg_terms_have(&earlier->locks, *lock))
            return true;
    DG_EACH (absence, later->absences)
        DG_EACH (pattern, *absence)
            if (dg_triples_have(&earlier->replaced, *pattern))
                return true;
    DG_EACH (absence, earlier->absences)
        if (could_violate(&later->writes, absence))
            return true;
    return disturbs(earlier, later) || disturbs(later, earlier);
}

void dg_order_steps(dg_arena *arena, dg_steps *steps)
{
    size_t count = steps->count;
    bool *follows = DG_NEW_ARRAY(arena, bool, count *count);
    for (size_t later = 0; later < count; later++) {
        bool *ancestors = &follows[later * count];
        for (size_t earlier = later; earlier-- > 0;) {
            if (ancestors[earlier] || !must_follow(&steps->items[later], &steps->items[earlier]))
                continue;
            DG_PUSH(arena, steps->items[later].after, (uint32_t)earlier);
            ancestors[earlier] = true;
            for (size_t i = 0; i < earlier; i++)
                ancestors[i] = ancestors[i] || follows[earlier * count + i];
        }
    }
}
