#include "reverse/kept.h"

#include "base/clock.h"
#include "base/json.h"
#include "enact/tenant.h"
#include "graph/notation.h"
#include "graph/ntriples.h"
#include "reverse/seal.h"
#include "store/records.h"

static const char ALONE[] = "served", ON_ENTITIES[] = "served-on";

typedef struct {
    dg_served_call *call;
    const dg_site *site;
    const char *name;
    const dg_served_class *class; /* of a sweep */
    dg_strings spared;            /* of a load: how the first facts of unwanted records end */
} shelf;

static const char *name_of(dg_arena *arena, const char *kind, const dg_site *site,
                           const dg_user *user)
{
    return dg_concat(arena, dg_concat(arena, kind, "/", site->account->name), "/", user->name);
}

const char *dg_kept_shelf(const dg_served_call *call, const char *kind, const dg_site *site)
{
    return name_of(call->arena, kind, site, call->user);
}

bool dg_kept_has_any(dg_arena *arena, const dg_site *site, const dg_user *user)
{
    return dg_records_count(site->engine->store, name_of(arena, ON_ENTITIES, site, user));
}

static shelf shelf_of(dg_served_call *call, const char *kind, const dg_site *site)
{
    return (shelf){.call = call, .site = site, .name = dg_kept_shelf(call, kind, site)};
}

static dg_triples facts_in(const dg_served_call *call, const json_t *record)
{
    dg_triples facts = {0};
    for (const char *text = dg_json_string(record, "facts"); text && *text;) {
        dg_triple fact;
        fact.subject = dg_read_nterm(call->arena, call->terms, &text);
        fact.predicate = dg_read_nterm(call->arena, call->terms, &text);
        fact.object = dg_read_nterm(call->arena, call->terms, &text);
        if (!fact.subject || !fact.predicate || !fact.object)
            break;
        DG_PUSH(call->arena, facts, fact);
        text += strspn(text, ". \n");
    }
    return facts;
}

static const char *spell(const dg_served_call *call, const dg_triples *facts)
{
    dg_buffer text = {.arena = call->arena};
    DG_EACH (fact, *facts)
        dg_write_ntriple(&text, call->terms, *fact);
    return dg_buffer_string(&text);
}

static void add_facts(dg_served_call *call, const json_t *record)
{
    dg_triples facts = facts_in(call, record);
    DG_EACH (fact, facts) {
        bool opens =
            call->served->unseals && dg_terms_have(&call->serving->sealed, fact->predicate);
        dg_graph_add(call->world, fact->subject, fact->predicate,
                     opens ? dg_unseal(call, fact->object) : fact->object);
    }
}

bool dg_kept_has_expired(const json_t *record)
{
    const json_t *until = json_object_get(record, "until");
    return until && json_number_value(until) < dg_date();
}

static void load_alone(void *context, const char *key, json_t *record)
{
    const shelf *from = context;
    dg_served_call *call = from->call;
    if (dg_kept_has_expired(record)) {
        dg_records_insist(call->engine->store, from->name, key, NULL);
        return;
    }
    add_facts(call, record);
    dg_graph_add(call->world, dg_call_string(call, key), OCCI_PROVIDER,
                 dg_call_string(call, from->site->account->name));
}

/* A record's first fact is the type that it was made with, so nothing need be parsed. */
static bool is_wanted(void *context, const char *key, const json_t *record)
{
    (void)key;
    const shelf *from = context;
    const char *facts = dg_json_string(record, "facts");
    size_t line = facts ? strcspn(facts, "\n") : 0;
    DG_EACH (ending, from->spared) {
        size_t size = strlen(*ending);
        if (line > size && !memcmp(facts + line - size, *ending, size))
            return false;
    }
    return true;
}

static const char *ending_of_type(const dg_served_call *call, dg_term class)
{
    dg_buffer text = {.arena = call->arena};
    dg_write_nterm(&text, call->terms, RDF_TYPE);
    dg_append(&text, " ");
    dg_write_nterm(&text, call->terms, class);
    dg_append(&text, " .");
    return dg_buffer_string(&text);
}

void dg_kept_load(dg_served_call *call, const dg_site *site, const dg_term_list *spared)
{
    shelf from = shelf_of(call, ALONE, site);
    DG_EACH (class, *spared)
        DG_PUSH(call->arena, from.spared, ending_of_type(call, *class));
    dg_records_each_wanted(call->engine->store, from.name, is_wanted, load_alone, &from);
}

size_t dg_kept_count(dg_served_call *call, const dg_site *site)
{
    return dg_records_count(call->engine->store, shelf_of(call, ALONE, site).name);
}

void dg_kept_load_on(dg_served_call *call, const dg_site *site, const dg_term_list *nodes)
{
    const char *name = shelf_of(call, ON_ENTITIES, site).name;
    if (dg_records_count(call->engine->store, name))
        DG_EACH (node, *nodes)
            add_facts(call,
                      dg_records_get(call->engine->store, name, dg_spelling(call->terms, *node)));
}

/* One that the overlay still knows may be too new to be listed, or another's by now. One
 * that was seen under another tenant may still be there. */
static bool is_orphaned(void *context, const char *key, const json_t *record)
{
    const shelf *from = context;
    dg_served_call *call = from->call;
    const char *id =
        dg_class_of_id(call->serving, key) == from->class ? dg_json_string(record, "of") : NULL;
    return id && !dg_overlay_find(from->site->overlay, from->class->kind, id) &&
           !dg_graph_has(call->world, dg_call_string(call, key), RDF_TYPE,
                         from->class->hub_class) &&
           !dg_has_other_tenant(from->site, dg_json_string(record, "tenant"));
}

static void drop(void *context, const char *key, json_t *record)
{
    (void)record;
    const shelf *from = context;
    dg_records_insist(from->call->engine->store, from->name, key, NULL);
}

void dg_kept_sweep(dg_served_call *call, const dg_site *site, const dg_served_class *class)
{
    shelf from = shelf_of(call, ON_ENTITIES, site);
    from.class = class;
    dg_records_each_wanted(call->engine->store, from.name, is_orphaned, drop, &from);
}

void dg_kept_drop(dg_served_call *call, const dg_site *site, dg_term node)
{
    const char *name = shelf_of(call, ON_ENTITIES, site).name;
    if (dg_records_get(call->engine->store, name, dg_spelling(call->terms, node)))
        dg_records_insist(call->engine->store, name, dg_spelling(call->terms, node), NULL);
}

static void reseal(void *context, const char *key, json_t *record)
{
    const shelf *from = context;
    dg_served_call *call = from->call;
    dg_triples facts = facts_in(call, record);
    bool has_changed = false;
    DG_EACH (fact, facts) {
        dg_term kept = fact->object;
        if (dg_terms_have(&call->serving->sealed, fact->predicate))
            fact->object = dg_reseal(call, kept);
        has_changed |= fact->object != kept;
    }
    if (!has_changed)
        return;
    json_t *renewed = json_copy(record);
    json_object_set_new(renewed, "facts", json_string(spell(call, &facts)));
    dg_records_insist(call->engine->store, from->name, key, renewed);
}

void dg_kept_reseal(dg_served_call *call, const dg_site *site)
{
    shelf from = shelf_of(call, ON_ENTITIES, site);
    dg_records_each(call->engine->store, from.name, reseal, &from);
}

static void take_out(const dg_served_call *call, dg_triples *facts, dg_triple pattern)
{
    dg_term_list blanks = {0};
    size_t left = 0;
    DG_EACH (fact, *facts) {
        if (!dg_triple_fits(*fact, pattern))
            facts->items[left++] = *fact;
        else if (dg_kind_of(call->terms, fact->object) == DG_BLANK)
            DG_PUSH(call->arena, blanks, fact->object);
    }
    facts->count = left;
    DG_EACH (blank, blanks)
        take_out(call, facts, (dg_triple){.subject = *blank});
}

static dg_term said_of(const dg_keeping *keeping, dg_term node, dg_term property)
{
    DG_EACH (fact, keeping->facts)
        if (!keeping->forgets && fact->subject == node && fact->predicate == property)
            return fact->object;
    return DG_NONE;
}

/* Where the node is; or, for a new one, where any keeping puts it. */
static const dg_site *site_of(const dg_served_call *call, dg_term node)
{
    dg_term provider = dg_graph_object(call->world, node, OCCI_PROVIDER);
    provider = provider ? provider : dg_graph_object(call->world, node, call->serving->word.keptAt);
    for (size_t i = 0; !provider && i < call->keepings.count; i++)
        provider = said_of(&call->keepings.items[i], node, OCCI_PROVIDER);
    const dg_site *site = provider ? dg_call_site(call, dg_spelling(call->terms, provider)) : NULL;
    return site ? site : *call->sites.items;
}

/* A record while it is being changed. */
typedef struct {
    dg_term node;
    dg_term life; /* in seconds, if it expires */
    const dg_site *site;
    const char *shelf_name;
    dg_triples facts;
} draft;

typedef DG_VECTOR(draft) drafts;

/* A class without a kind may share its prefix with one that has a kind. */
static bool stands_alone(dg_served_call *call, const dg_site *site, const dg_keeping *keeping)
{
    dg_term node = keeping->facts.items[0].subject;
    const char *key = dg_spelling(call->terms, node);
    const dg_served_class *class =
        dg_serving_class(call->serving, said_of(keeping, node, RDF_TYPE));
    class = class ? class : dg_class_of_id(call->serving, key);
    const json_t *record =
        dg_records_get(call->engine->store, shelf_of(call, ALONE, site).name, key);
    return !class || !class->hub_class || class->hub_class == OCCI_RULE ||
           (record && !json_object_get(record, "until"));
}

static draft *draft_for(dg_served_call *call, drafts *open, const dg_keeping *keeping)
{
    dg_term node = keeping->facts.items[0].subject;
    dg_term life = said_of(keeping, node, call->serving->word.expires);
    DG_EACH (each, *open)
        if (each->node == node && each->life == life)
            return each;
    const char *key = dg_spelling(call->terms, node);
    const dg_site *site = site_of(call, node);
    bool is_alone = life || stands_alone(call, site, keeping);
    const char *name = shelf_of(call, is_alone ? ALONE : ON_ENTITIES, site).name;
    DG_PUSH(
        call->arena, *open,
        {node, life, site, name, facts_in(call, dg_records_get(call->engine->store, name, key))});
    return &open->items[open->count - 1];
}

static void amend(const dg_served_call *call, const dg_keeping *keeping, draft *record)
{
    DG_EACH (fact, keeping->facts) {
        bool replaces = !keeping->forgets && fact->predicate != RDF_TYPE &&
                        !dg_terms_have(&call->serving->many, fact->predicate);
        take_out(call, &record->facts,
                 (dg_triple){fact->subject, fact->predicate, replaces ? DG_NONE : fact->object});
        if (!keeping->forgets && fact->object != DG_NOTHING)
            DG_PUSH(call->arena, record->facts, *fact);
    }
    if (said_of(keeping, record->node, DG_GONE))
        record->facts.count = 0;
}

static void write_record(dg_served_call *call, const draft *changed)
{
    const char *key = dg_spelling(call->terms, changed->node);
    if (!changed->facts.count) {
        dg_records_drop(call->engine->store, changed->shelf_name, key);
        return;
    }
    json_t *record = json_pack("{ss ss* ss*}", "facts", spell(call, &changed->facts), "of",
                               dg_call_text(call, call->world, changed->node, OCCI_ID), "tenant",
                               dg_tenant_of(changed->site));
    double life = 0;
    if (dg_number_of(call->terms, changed->life, &life))
        json_object_set_new(record, "until", json_real(dg_date() + life));
    dg_records_put(call->engine->store, changed->shelf_name, key, record);
}

/* False if it speaks of something that has not come to be. */
static bool name_the_born(const dg_served_call *call, const dg_keeping *keeping)
{
    DG_EACH (fact, keeping->facts) {
        dg_term subject = dg_call_born(call, fact->subject);
        dg_term object = dg_call_born(call, fact->object);
        if ((fact->subject && !subject) || (fact->object && !object))
            return false;
        *fact = (dg_triple){subject, fact->predicate, object};
    }
    return keeping->facts.items[0].subject;
}

void dg_kept_write(dg_served_call *call)
{
    drafts open = {0};
    DG_EACH (keeping, call->keepings)
        if (name_the_born(call, keeping))
            amend(call, keeping, draft_for(call, &open, keeping));
    DG_EACH (each, open)
        write_record(call, each);
    call->keepings.count = 0;
}
