#include "enact/aim.h"

#include "enact/asked.h"
#include "enact/footprint.h"
#include "enact/locks.h"
#include "enact/notes.h"
#include "plan/reason.h"
#include "provider/downward.h"
#include "provider/trace.h"

void dg_add_links_of(const dg_operation *operation, dg_term node, dg_term_list *nodes)
{
    DG_EACH_MATCH (link, operation->sight, DG_NONE, OCCI_SOURCE, node)
        dg_terms_include(operation->arena, nodes, link.triple.subject);
    DG_EACH_MATCH (part, operation->sight, DG_NONE, OCCI_PART_OF, node)
        dg_terms_include(operation->arena, nodes, part.triple.subject);
}

void dg_add_auxiliaries_of(const dg_operation *operation, dg_term node, dg_term_list *nodes)
{
    DG_EACH_MATCH (auxiliary, operation->sight, node, DG_AUXILIARY, DG_NONE)
        dg_terms_include(operation->arena, nodes, auxiliary.triple.object);
}

static void lock_end(dg_operation *operation, const dg_view *view, dg_entity link, dg_term end)
{
    const dg_category *kind = dg_end_kind(view->graph, link.kind, link.node, end);
    dg_term node = dg_graph_object(view->graph, link.node, end);
    if (node)
        dg_want_lock(operation, kind, dg_view_id(view, kind, node), end == OCCI_TARGET);
}

static void aim_at_deletion(dg_operation *operation, const dg_view *view, dg_entity entity)
{
    if (dg_is_resource(operation, entity.node))
        DG_PUSH(operation->arena, operation->goal.gone, entity.node);
    dg_add_noted_leftovers(operation, &operation->goal.gone);
    dg_add_auxiliaries_of(operation, entity.node, &operation->goal.auxiliaries);
    dg_entities links = dg_view_all_links(view, entity);
    DG_EACH (link, links) {
        DG_PUSH(operation->arena, operation->doomed,
                {link->kind, dg_copy(operation->arena, link->id)});
        lock_end(operation, view, *link, OCCI_TARGET);
    }
}

/* The observation, less the values that the request replaces. */
static dg_graph *graph_without(dg_arena *arena, const dg_operation *operation,
                               const dg_triples *asked)
{
    dg_graph *graph = dg_graph_new(arena, operation->terms, operation->catalog->graph);
    dg_triples observed = dg_graph_own(operation->sight, arena);
    DG_EACH (fact, observed)
        if (!dg_triples_object(asked, fact->subject, fact->predicate))
            dg_graph_add(graph, fact->subject, fact->predicate, fact->object);
    return graph;
}

static bool settle_claims(dg_operation *operation, const dg_asked *asked, const dg_triples *ignored,
                          dg_error *error)
{
    DG_EACH (claim, asked->claims) {
        if (!dg_triples_have(ignored, claim->fact))
            continue;
        if (!claim->keepsake.kind)
            return dg_fail(error, DG_INVALID, "%s cannot honour %s", operation->site->account->name,
                           claim->name);
        DG_PUSH(operation->arena, operation->keepsakes, claim->keepsake);
    }
    return true;
}

static bool want(dg_operation *operation, dg_triple fact, dg_error *error)
{
    dg_triples *wanted = &operation->goal.wanted;
    dg_term rival = dg_triples_object(wanted, fact.subject, fact.predicate);
    DG_PUSH(operation->arena, *wanted, fact);
    const dg_domain *domain = operation->mapping->domain;
    if (dg_graph_has(operation->catalog->graph, fact.object, DG_FORBIDDEN_TEMPLATE, DG_TRUE))
        return dg_fail(error, DG_FORBIDDEN, "the configuration of %s does not allow %s",
                       operation->site->account->name, dg_spelling(operation->terms, fact.object));
    if (!rival || dg_terms_have(&domain->kept, fact.predicate) ||
        dg_terms_have(&domain->manners, fact.predicate))
        return true;
    dg_world world = dg_world_of(operation, operation->sight_arena);
    dg_buffer both = {.arena = world.arena};
    dg_write_fact(&both, &world, fact);
    dg_append(&both, " and ");
    dg_write_fact(&both, &world, (dg_triple){fact.subject, fact.predicate, rival});
    return dg_fail(error, DG_CONFLICT, "the request calls for both %s", dg_buffer_string(&both));
}

/* Two providers may be one cloud, so an operation that has moved uses no stamp again. */
static size_t first_stamp(const dg_operation *operation)
{
    enum {
        STAMPS_PER_PROVIDER = 1000
    };
    return STAMPS_PER_PROVIDER * operation->former_providers.count;
}

/* Entities were given their stamps for the rules to use; auxiliaries get theirs here. */
static void stamp_newcomers(dg_operation *operation, const dg_asked *asked,
                            const dg_triples *wanted)
{
    DG_EACH (fact, *wanted) {
        if (fact->predicate != RDF_TYPE)
            continue;
        dg_term stamp = dg_triples_object(&asked->facts, fact->subject, DG_STAMP);
        size_t number = first_stamp(operation) + (size_t)(fact - wanted->items);
        DG_PUSH(operation->arena, operation->goal.wanted,
                {fact->subject, DG_STAMP, stamp ? stamp : dg_stamp(operation, "-a", number)});
    }
}

static bool aim_at_change(dg_operation *operation, const dg_view *view, dg_entity entity,
                          dg_error *error)
{
    const dg_account *account = operation->site->account;
    dg_asked asked = {.newcomers = first_stamp(operation)};
    dg_lowering lowering;
    if (!dg_annotate_request(operation, view, entity, &asked, error) ||
        !dg_map_down(operation->mapping, graph_without(view->arena, operation, &asked.facts),
                     &asked.facts, view->arena, &lowering, error))
        return false;
    dg_trace_lowering(operation->user, account, &asked.facts, &lowering);
    DG_EACH (need, lowering.consulted)
        if (dg_is_resource(operation, need->subject))
            dg_footprint_consult(operation, need->object, need->subject);
    DG_EACH (node, asked.removed)
        DG_PUSH(operation->arena, operation->goal.gone, *node);
    operation->goal.losses_last = asked.removed.count;
    if (lowering.refusal)
        return dg_fail(error, DG_INVALID, "%s: %s", account->name, lowering.refusal);
    DG_EACH (fact, lowering.wanted)
        if (!want(operation, *fact, error))
            return false;
    stamp_newcomers(operation, &asked, &lowering.wanted);
    dg_trace_facts(operation->user, account, DG_ON_GOAL, view->graph, &operation->goal.wanted);
    return settle_claims(operation, &asked, &lowering.ignored, error);
}

static bool aim_at_existing(dg_operation *operation, const dg_view *view, dg_error *error)
{
    const dg_request *request = operation->request;
    const char *term = request->entity.kind->rendered.term;
    dg_entity entity = dg_view_find(view, request->entity.kind, request->id);
    bool deleting = request->intent == DG_DELETE;
    operation->subject = entity.node;
    /* An accepted delete may find its work done by the undo of a create that it superseded. */
    if (!entity.node)
        return (deleting && operation->accepted) ||
               dg_fail(error, DG_MISSING, "there is no %s %s", term, request->id);
    if (!operation->entity_id)
        operation->found_message =
            dg_overlay_draft(operation->site->overlay, entity.kind, entity.id).row.message;
    operation->entity_id = dg_copy(operation->arena, entity.id);
    if (!deleting && !dg_is_resource(operation, entity.node))
        return dg_fail(error, DG_CONFLICT, "the %s %s is not at its provider", term, entity.id);
    if (entity.kind->source) {
        lock_end(operation, view, entity, OCCI_SOURCE);
        lock_end(operation, view, entity, OCCI_TARGET);
    }
    if (deleting) {
        aim_at_deletion(operation, view, entity);
        return true;
    }
    dg_view_dress(view, entity);
    return aim_at_change(operation, view, entity, error);
}

static bool aim_at_new(dg_operation *operation, const dg_view *view, dg_error *error)
{
    operation->subject = dg_blank(operation->terms);
    return aim_at_change(operation, view,
                         (dg_entity){operation->request->entity.kind, operation->subject, NULL},
                         error);
}

bool dg_aim(dg_operation *operation, dg_error *error)
{
    dg_view view = dg_users_view(operation, dg_arena_new());
    operation->goal = (dg_goal){0};
    operation->keepsakes.count = operation->doomed.count = 0;
    bool aimed = operation->request->intent == DG_CREATE ? aim_at_new(operation, &view, error)
                                                         : aim_at_existing(operation, &view, error);
    dg_arena_free(view.arena);
    return aimed;
}
