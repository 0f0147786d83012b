#include "reverse/served.h"

#include "reverse/steps.h"
#include "rules/slice.h"

static const dg_word SERVED_WORDS[] = {
    {"lists", DG_TAKES_NAME, DG_OPTIONAL},        {"makes", DG_TAKES_NAME, DG_OPTIONAL},
    {"on", DG_TAKES_NAME, DG_OPTIONAL},           {"aspect", DG_TAKES_NAME, DG_OPTIONAL},
    {"digests", DG_TAKES_NAME, DG_OPTIONAL},      {"generates", DG_TAKES_TEXT, DG_OPTIONAL},
    {"key", DG_TAKES_TEXT, DG_OPTIONAL},          {"most", DG_TAKES_TEXT, DG_OPTIONAL},
    {"least", DG_TAKES_TEXT, DG_OPTIONAL},        {"token", DG_TAKES_TEXT, DG_OPTIONAL},
    {"reads", DG_TAKES_NAME, DG_REPEATED},        {"mayLack", DG_TAKES_NAME, DG_REPEATED},
    {"requires", DG_TAKES_TEXT, DG_REPEATED},     {"default", DG_TAKES_TEXT, DG_REPEATED},
    {"accepts", DG_TAKES_TEXT, DG_REPEATED},      {"first", DG_TAKES_ANY_ENTRY, DG_REPEATED},
    {"guard", DG_TAKES_ANY_ENTRY, DG_REPEATED},   {"backwards", DG_TAKES_ENTRY, DG_REPEATED},
    {"step", DG_TAKES_ANY_ENTRY, DG_REPEATED},    {"then", DG_TAKES_ANY_ENTRY, DG_REPEATED},
    {"fault", DG_TAKES_ENTRY, DG_REPEATED},       {"brokered", DG_TAKES_BOOLEAN, DG_OPTIONAL},
    {"exclusive", DG_TAKES_BOOLEAN, DG_OPTIONAL}, {"reliesOn", DG_TAKES_TEXT, DG_OPTIONAL},
    {"upsets", DG_TAKES_TEXT, DG_OPTIONAL},       {"patient", DG_TAKES_BOOLEAN, DG_OPTIONAL},
    {"records", DG_TAKES_ANY_ENTRY, DG_REPEATED}, {"reply", DG_TAKES_ANY_ENTRY, DG_REPEATED},
    {"filters", DG_TAKES_TEXT, DG_REPEATED},      {"selects", DG_TAKES_TEXT, DG_REPEATED},
    {"filtersAt", DG_TAKES_TEXT, DG_OPTIONAL},    {0}};

static const dg_word FAULT_WORDS[] = {{"for", DG_TAKES_TEXT, DG_REPEATED},
                                      {"code", DG_TAKES_TEXT, DG_REQUIRED},
                                      {"status", DG_TAKES_NUMBER, DG_OPTIONAL},
                                      {0}};

bool dg_served_faults_read(dg_entry entry, dg_served_faults *faults, dg_error *error)
{
    dg_entries entries = dg_entry_children(entry, "fault");
    DG_EACH (fault, entries) {
        if (!dg_entry_check(*fault, FAULT_WORDS, error))
            return false;
        dg_strings causes = dg_entry_texts(*fault, "for");
        DG_EACH (cause, causes)
            DG_PUSH(entry.arena, *faults,
                    {*cause, dg_entry_text(*fault, "code"),
                     (int)dg_entry_number(*fault, "status", 400)});
    }
    return true;
}

static void take_term(dg_entry entry, const char *word, dg_term *term)
{
    *term = *term ? *term : dg_entry_term(entry, word);
}

static void take_text(dg_entry entry, const char *word, const char **text)
{
    *text = *text ? *text : dg_entry_text(entry, word);
}

static void take_terms(dg_entry entry, const char *word, dg_term_list *list)
{
    dg_term_list terms = dg_entry_terms(entry, word);
    DG_EACH (term, terms)
        DG_PUSH(entry.arena, *list, *term);
}

bool dg_served_read(const dg_sources *sources, dg_entry entry, dg_served *served)
{
    dg_error *error = sources->error;
    if (!dg_entry_check(entry, SERVED_WORDS, error))
        return false;
    take_term(entry, "lists", &served->lists);
    take_term(entry, "makes", &served->makes);
    take_term(entry, "on", &served->on);
    take_term(entry, "aspect", &served->aspect);
    take_term(entry, "digests", &served->digests);
    take_text(entry, "generates", &served->generates);
    take_text(entry, "key", &served->key);
    take_text(entry, "most", &served->most);
    take_text(entry, "least", &served->least);
    take_text(entry, "token", &served->token);
    take_text(entry, "filtersAt", &served->filters_at);
    take_text(entry, "reliesOn", &served->relies_on);
    take_text(entry, "upsets", &served->upsets);
    take_terms(entry, "reads", &served->reads);
    take_terms(entry, "mayLack", &served->may_lack);
    dg_entry_words(entry, "requires", &served->required);
    served->brokered |= dg_entry_flag(entry, "brokered");
    served->exclusive |= dg_entry_flag(entry, "exclusive");
    served->patient |= dg_entry_flag(entry, "patient");
    return dg_entry_pairs(entry, "default", &served->defaults, error) &&
           dg_entry_pairs(entry, "filters", &served->filters, error) &&
           dg_entry_pairs(entry, "selects", &served->selects, error) &&
           dg_served_faults_read(entry, &served->faults, error) &&
           dg_steps_read(sources, entry, "first", &served->firsts) &&
           dg_steps_read(sources, entry, "guard", &served->guards) &&
           dg_steps_accept(sources, entry, &served->steps) &&
           dg_steps_from_actions(sources, entry, served) &&
           dg_steps_read(sources, entry, "step", &served->steps) &&
           dg_steps_read(sources, entry, "then", &served->thens);
}

static dg_entries templates_of(const dg_sources *sources, dg_entry entry, const char *word)
{
    dg_entries parts = dg_sources_parts(sources, entry), all = {0};
    DG_EACH (part, parts) {
        dg_entries templates = dg_entry_children(*part, word);
        DG_EACH (template, templates)
            DG_PUSH(sources->arena, all, *template);
    }
    return all;
}

static bool add_all(const dg_sources *sources, dg_form *form, const dg_entries *templates)
{
    DG_EACH (template, *templates)
        if (!dg_form_add(sources, form, *template))
            return false;
    return true;
}

static bool check_paths(const dg_sources *sources, dg_entry entry, const dg_served *served,
                        const dg_pairs *tests)
{
    DG_EACH (test, *tests) {
        if (served->filters_at)
            test->value = dg_concat(sources->arena, served->filters_at, "/", test->value);
        if (!served->records || !dg_form_has(served->records, test->value))
            return dg_fail_at(sources->error, dg_entry_place(entry, "filters"),
                              "the records of %s have no %s for %s", served->name, test->value,
                              test->name);
    }
    return true;
}

static void consult_form(dg_arena *arena, const dg_form *form, dg_triples *patterns)
{
    if (form->property)
        DG_PUSH(arena, *patterns, {.predicate = form->property});
    if (form->via)
        DG_PUSH(arena, *patterns, {.predicate = form->via});
    if (form->class)
        DG_PUSH(arena, *patterns, {DG_NONE, RDF_TYPE, form->class});
    DG_EACH (child, form->children)
        consult_form(arena, *child, patterns);
}

static const dg_served_slice *slice_for_list(dg_arena *arena, const dg_serving *serving,
                                             const dg_served *served)
{
    dg_arena *scratch = dg_arena_new();
    dg_triples patterns = {0};
    DG_PUSH(scratch, patterns, {DG_NONE, RDF_TYPE, served->lists});
    DG_PUSH(scratch, patterns, {.predicate = DG_HIDDEN});
    DG_PUSH(scratch, patterns, {.predicate = DG_GONE});
    DG_PUSH(scratch, patterns, {.predicate = DG_RANK});
    consult_form(scratch, &served->reply, &patterns);
    DG_EACH (guard, served->guards)
        dg_clauses_consult(scratch, &guard->when, &patterns);
    DG_EACH (step, served->steps)
        dg_clauses_consult(scratch, &step->when, &patterns);
    dg_served_slice *slice = DG_NEW(arena, dg_served_slice);
    slice->rules = dg_ruleset_slice(arena, serving->down, scratch, &patterns);
    DG_EACH (pattern, patterns)
        if (pattern->predicate)
            dg_sieve_add(&slice->properties, pattern->predicate);
        else
            slice->has_all_properties = true;
    dg_arena_free(scratch);
    return slice;
}

static bool reads_sealed(const dg_sources *sources, const dg_served_steps *steps)
{
    dg_triples patterns = {0};
    DG_EACH (step, *steps)
        dg_clauses_consult(sources->arena, &step->when, &patterns);
    DG_EACH (pattern, patterns)
        if (dg_terms_have(&sources->serving->sealed, pattern->predicate))
            return true;
    return false;
}

/* The description says which inputs are required, and a read of the same name what is listed and
 * where. Gives that place, or NULL. */
static const char *inherit(const dg_sources *sources, dg_entry entry, dg_served *served)
{
    if (served->signature->input.members)
        DG_EACH (member, *served->signature->input.members)
            if (member->required)
                DG_PUSH(sources->arena, served->required, member->name);
    dg_entries records = dg_sources_read(sources, entry);
    if (!records.count)
        return NULL;
    if (!served->lists)
        served->lists = dg_graph_object(sources->reads->graph, records.items[0].node, RDF_TYPE);
    return dg_entry_text(records.items[0], "at");
}

bool dg_served_finish(const dg_sources *sources, dg_entry entry, dg_served *served)
{
    const dg_serving *serving = sources->serving;
    const char *read_at = inherit(sources, entry, served);
    dg_term class = served->makes ? served->makes : served->lists ? served->lists : served->on;
    if (class && !dg_serving_class(serving, class))
        return dg_fail_at(sources->error, dg_entry_place(entry, "on"), "%s is no dg:Class",
                          dg_spelling(sources->terms, class));
    served->changes = served->makes;
    DG_EACH (step, served->steps)
        served->changes |= step->effects.count || step->keeps.count || step->forgets.count;
    DG_EACH (step, served->thens)
        served->keeps_last |= step->keeps.count || step->forgets.count;
    served->unseals =
        reads_sealed(sources, &served->steps) || reads_sealed(sources, &served->guards);

    dg_entries records = templates_of(sources, entry, "records");
    dg_entries replies = templates_of(sources, entry, "reply");
    const char *at = NULL;
    DG_EACH (template, records)
        at = at ? at : dg_template_location(sources, *template);
    at = at ? at : read_at;
    if (records.count)
        served->records = dg_form_at(sources, &served->reply, at ? at : ".", serving->word.result);
    if (served->lists)
        dg_form_at(sources, &served->reply, serving->page_token, DG_NONE)->property =
            serving->word.nextToken;
    if (!add_all(sources, served->records, &records) || !add_all(sources, &served->reply, &replies))
        return false;
    dg_form_finish(sources->arena, &served->reply);
    if (served->lists && !served->changes)
        served->slice = slice_for_list(sources->arena, serving, served);
    return check_paths(sources, entry, served, &served->filters) &&
           check_paths(sources, entry, served, &served->selects);
}
