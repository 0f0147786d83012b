#include "provider/read.h"

#include "base/findings.h"

static const dg_word READ_WORDS[] = {{"call", DG_TAKES_TEXT, DG_OPTIONAL},
                                     {"catalog", DG_TAKES_BOOLEAN, DG_OPTIONAL},
                                     {"all", DG_TAKES_TEXT, DG_OPTIONAL},
                                     {"select", DG_TAKES_ENTRY, DG_REPEATED},
                                     {"records", DG_TAKES_ENTRY, DG_REQUIRED},
                                     {"at", DG_TAKES_TEXT, DG_OPTIONAL},
                                     {"of", DG_TAKES_NAME, DG_OPTIONAL},
                                     {"after", DG_TAKES_NAME, DG_OPTIONAL},
                                     {"nextLink", DG_TAKES_TEXT, DG_OPTIONAL},
                                     {"pageToken", DG_TAKES_TEXT, DG_OPTIONAL},
                                     {"pageInput", DG_TAKES_TEXT, DG_OPTIONAL},
                                     {"pageNumber", DG_TAKES_TEXT, DG_OPTIONAL},
                                     {"pageOffset", DG_TAKES_TEXT, DG_OPTIONAL},
                                     {"pageSize", DG_TAKES_NUMBER, DG_OPTIONAL},
                                     {0}};

static const dg_word SELECTOR_WORDS[] = {{"by", DG_TAKES_NAME, DG_REQUIRED},
                                         {"input", DG_TAKES_TEXT, DG_REQUIRED},
                                         {"like", DG_TAKES_TEXT, DG_REPEATED},
                                         {0}};

enum {
    MAX_DIGITS = 18 /* that always fit in 64 bits */
};

typedef struct {
    const dg_read_conventions *conventions;
    const dg_signature *signature;
    dg_read *read;
    dg_selectors *selectors;
    dg_error *error;
} reader;

const dg_signature *dg_signature_of(const dg_service *service, const char *call, dg_place place,
                                    dg_error *error)
{
    const dg_signature *signature = dg_service_find(service, call);
    if (signature)
        return signature;
    dg_fail_at(error, place, "%s has no operation %s", service->path, call);
    dg_guess guess = {.written = dg_text_of(call)};
    DG_EACH (each, service->operations)
        dg_guess_consider(&guess, each->name);
    dg_suggest(error, &guess);
    return NULL;
}

bool dg_inputs_check(const dg_signature *signature, const dg_assignments *inputs, dg_place place,
                     dg_error *error)
{
    DG_EACH (input, *inputs)
        if (!dg_input_check(signature, input->name, place, error) && !dg_tolerate(error))
            return false;
    return true;
}

static bool add_selector(const reader *in, dg_entry entry, const char *word, dg_term by)
{
    dg_scope scope = {.arena = entry.arena,
                      .terms = dg_graph_terms(entry.document->graph),
                      .prefixes = &entry.document->prefixes};
    dg_place place = dg_entry_place(entry, word);
    dg_selector selector = {.read = in->read,
                            .by = by,
                            .place = place,
                            .batch = 1,
                            .like = dg_entry_texts(entry, "like")};
    if (!dg_assignments_parse(&scope, dg_entry_text(entry, word), place, &selector.inputs,
                              in->error) ||
        !dg_inputs_check(in->signature, &selector.inputs, place, in->error))
        return false;
    if (scope.variables.count > (by || in->read->after ? 1 : 0))
        return dg_fail_at(in->error, place,
                          by ? "a selector takes at most one variable, for the value"
                             : "dg:all takes no variable, or with dg:after one");
    /* Without a variable the reply is a superset, which serves any number of values. */
    if (!scope.variables.count)
        selector.batch = SIZE_MAX;
    DG_EACH (input, selector.inputs) {
        if (input->value.constant)
            continue;
        if (strchr(input->name, '*'))
            selector.batch = in->conventions->batch;
        const dg_shape *shape = dg_input_shape(in->signature, input->name, place, in->error);
        selector.takes_integers = shape && shape->type == DG_SHAPE_INTEGER;
    }
    DG_PUSH(entry.arena, *in->selectors, selector);
    return true;
}

static bool read_reply(const reader *in, dg_entry entry)
{
    dg_term records = dg_entry_term(entry, "records");
    dg_term class = dg_entry_term(entry, "of");
    dg_reading *reading = dg_reading_new(entry.arena, &in->signature->output);
    if (!dg_reading_add_records_at(reading, entry.document, records,
                                   dg_entry_text(entry, "at") ? entry.node : records, in->error))
        return false;
    in->read->reading = reading;
    in->read->class = class ? class : dg_reading_outlines(reading)->items[0].class;
    return dg_paging_read(entry, in->signature, in->conventions->page_token,
                          in->conventions->page_input, reading, &in->read->paging, in->error);
}

static bool add_read(reader in, dg_entry entry)
{
    if (!dg_entry_check(entry, READ_WORDS, in.error))
        return false;
    const char *call = dg_entry_text(entry, "call");
    in.read = DG_NEW(entry.arena, dg_read);
    in.read->call = call ? call : dg_entry_name(entry);
    in.read->catalog = dg_entry_flag(entry, "catalog");
    in.read->after = dg_entry_term(entry, "after");
    in.signature = dg_signature_of(in.conventions->service, in.read->call,
                                   dg_entry_place(entry, "call"), in.error);
    if (!in.signature || !read_reply(&in, entry) ||
        (dg_entry_text(entry, "all") && !add_selector(&in, entry, "all", DG_NONE)))
        return false;
    dg_entries selectors = dg_entry_children(entry, "select");
    DG_EACH (selector, selectors)
        if (!dg_entry_check(*selector, SELECTOR_WORDS, in.error) ||
            !add_selector(&in, *selector, "input", dg_entry_term(*selector, "by")))
            return false;
    return true;
}

static void join_companions(const dg_selectors *selectors)
{
    DG_EACH (selector, *selectors) {
        size_t next = (size_t)(selector - selectors->items) + 1;
        dg_selectors later = {selectors->items + next, .count = selectors->count - next};
        if (!selector->read->catalog)
            selector->companion = dg_selector_find(&later, selector->read->class, selector->by);
    }
}

bool dg_selectors_read(dg_arena *arena, const dg_turtle *document,
                       const dg_read_conventions *conventions, dg_selectors *selectors,
                       dg_error *error)
{
    dg_entries entries = dg_entries_of(arena, document, "Read");
    DG_EACH (entry, entries)
        if (!add_read((reader){.conventions = conventions, .selectors = selectors, .error = error},
                      *entry) &&
            !dg_tolerate(error))
            return false;
    join_companions(selectors);
    return true;
}

void dg_queries_include(dg_arena *arena, dg_queries *queries, dg_query query)
{
    DG_EACH (each, *queries)
        if (each->selector == query.selector && each->value == query.value)
            return;
    DG_PUSH(arena, *queries, query);
}

const dg_selector *dg_selector_find(const dg_selectors *selectors, dg_term class, dg_term by)
{
    DG_EACH (selector, *selectors)
        if (selector->read->class == class && selector->by == by && !selector->read->catalog)
            return selector;
    return NULL;
}

bool dg_selectors_nest(const dg_selectors *selectors, dg_term outer, dg_term inner,
                       dg_term property)
{
    DG_EACH (selector, *selectors)
        DG_EACH (record, *dg_reading_outlines(selector->read->reading))
            if (record->parent_class == outer && (!inner || record->class == inner) &&
                (!property || dg_terms_have(&record->to_parent, property)))
                return true;
    return false;
}

bool dg_selector_admits(const dg_selector *selector, const char *value)
{
    if (selector->like.count && !dg_strings_match(&selector->like, value))
        return false;
    size_t digits = selector->takes_integers ? strspn(value, "0123456789") : 0;
    return !selector->takes_integers ||
           (digits && digits <= MAX_DIGITS && !value[digits] && (*value != '0' || digits == 1));
}
