#include "provider/mapping.h"

#include "base/file.h"
#include "base/findings.h"
#include "provider/service.h"
#include "provider/support.h"

#include <unistd.h>

static const double DEFAULT_SETTLE = 60;

static const dg_word MAPPING_WORDS[] = {
    {"title", DG_TAKES_TEXT, DG_REQUIRED},       {"plugin", DG_TAKES_TEXT, DG_REQUIRED},
    {"description", DG_TAKES_TEXT, DG_REPEATED}, {"root", DG_TAKES_TEXT, DG_OPTIONAL},
    {"protocol", DG_TAKES_ENTRY, DG_OPTIONAL},   {"images", DG_TAKES_NAME, DG_REQUIRED},
    {"setting", DG_TAKES_ENTRY, DG_REPEATED},    {"pageToken", DG_TAKES_TEXT, DG_OPTIONAL},
    {"pageInput", DG_TAKES_TEXT, DG_OPTIONAL},   {"batch", DG_TAKES_NUMBER, DG_OPTIONAL},
    {"settle", DG_TAKES_NUMBER, DG_OPTIONAL},    {0}};

static const dg_word SETTING_WORDS[] = {
    {"name", DG_TAKES_TEXT, DG_REQUIRED}, {"property", DG_TAKES_NAME, DG_REQUIRED}, {0}};

typedef struct {
    dg_arena *arena;
    dg_arena *scratch; /* for the documents, which nothing needs once they are read */
    dg_mapping *mapping;
    const dg_turtle *reads, *actions;
    dg_read_conventions conventions;
    bool is_broken;
    dg_error *error;
} loader;

static const char *path_of(const loader *self, const char *file)
{
    return dg_concat(self->arena, self->mapping->folder, "/", file);
}

/* A misspelled class would make its entry vanish without a word. */
static bool check_classes(dg_arena *scratch, const dg_turtle *document, const char *allowed,
                          dg_error *error)
{
    const dg_terms *terms = dg_graph_terms(document->graph);
    DG_EACH_MATCH (match, document->graph, DG_NONE, RDF_TYPE, DG_NONE) {
        const char *name = dg_after(dg_spelling(terms, match.triple.object), DG_NAMESPACE);
        if (!name || strstr(allowed, dg_concat(scratch, "dg:", name, " ")))
            continue;
        dg_fail_at(error, dg_turtle_place(document, match.triple),
                   "dg:%s has no meaning in this file, which takes %s", name, allowed);
        if (!dg_tolerate(error))
            return false;
    }
    return true;
}

static const dg_turtle *read_document(const loader *self, const char *file, const char *classes)
{
    const char *path = path_of(self, file);
    dg_turtle *document = dg_turtle_read(self->scratch, self->mapping->terms, path, self->error);
    if (!document && strstr(self->error->message, "prefix"))
        dg_fail(self->error, DG_INVALID,
                "%s; mend it, or declare it with @prefix at the top of the file",
                self->error->message);
    if (!document || !check_classes(self->scratch, document, classes, self->error))
        return NULL;
    document->path = path; /* the places of clauses outlast the document */
    DG_PUSH(self->scratch, document->prefixes, {"occi", DG_HUB});
    DG_PUSH(self->scratch, document->prefixes, {"rdf", DG_RDF});
    return document;
}

static bool read_settings(const loader *self, dg_entry entry)
{
    dg_entries settings = dg_entry_children(entry, "setting");
    DG_EACH (setting, settings) {
        if (!dg_entry_check(*setting, SETTING_WORDS, self->error))
            return false;
        DG_PUSH(self->arena, self->mapping->settings,
                {dg_entry_text(*setting, "name"), dg_entry_term(*setting, "property")});
    }
    return true;
}

static bool read_conventions(loader *self, dg_entry entry)
{
    double batch = dg_entry_number(entry, "batch", 1);
    self->conventions = (dg_read_conventions){.page_token = dg_entry_text(entry, "pageToken"),
                                              .page_input = dg_entry_text(entry, "pageInput"),
                                              .batch = batch < 1 ? 1 : (size_t)batch};
    if (self->conventions.page_token && !self->conventions.page_input)
        return dg_fail_at(self->error, dg_entry_place(entry, "pageToken"),
                          "dg:pageToken needs dg:pageInput");
    const dg_turtle *const callers[] = {self->reads, self->actions};
    self->mapping->service = self->conventions.service =
        dg_service_of(self->arena, entry, callers, DG_COUNT(callers), self->error);
    return self->mapping->service;
}

static bool read_manifest(loader *self)
{
    dg_mapping *mapping = self->mapping;
    const dg_turtle *document = read_document(self, "mapping.ttl", "dg:Mapping dg:Error dg:Rate ");
    if (!document)
        return false;
    dg_entries entries = dg_entries_of(self->arena, document, "Mapping");
    if (entries.count != 1)
        return dg_fail_at(self->error, (dg_place){document->path, 0},
                          "exactly one entry must be a dg:Mapping");
    dg_entry entry = entries.items[0];
    if (!dg_entry_check(entry, MAPPING_WORDS, self->error))
        return false;
    mapping->title = dg_entry_text(entry, "title");
    mapping->image_class = dg_entry_term(entry, "images");
    mapping->settle = dg_entry_number(entry, "settle", DEFAULT_SETTLE);
    mapping->plugin = dg_plugin_of(entry, self->error);
    return mapping->plugin && read_conventions(self, entry) && read_settings(self, entry) &&
           dg_fault_classes_read(self->arena, document, &mapping->faults, self->error) &&
           dg_rates_read(self->arena, document, &mapping->rates, self->error);
}

static bool read_reads(const loader *self)
{
    return dg_selectors_read(self->arena, self->reads, &self->conventions,
                             &self->mapping->selectors, self->error);
}

static const dg_reading *reply_of(const loader *self, const dg_action *action)
{
    const dg_signature *signature =
        dg_signature_of(self->conventions.service, action->call, action->place, self->error);
    if (!signature ||
        !dg_inputs_check(signature, &action->main.inputs, action->main.inputs_place, self->error))
        return NULL;
    DG_EACH (option, action->options)
        if (!dg_inputs_check(signature, &option->inputs, option->inputs_place, self->error))
            return NULL;
    dg_reading *reading = dg_reading_new(self->arena, &signature->output);
    if (action->id_path &&
        !dg_reading_capture(reading, action->id_path, action->id_place, self->error))
        return NULL;
    return reading;
}

static bool read_actions(const loader *self)
{
    dg_mapping *mapping = self->mapping;
    mapping->domain = dg_domain_read(self->arena, self->actions, self->error);
    if (!mapping->domain)
        return false;
    size_t count = mapping->domain->actions.count;
    mapping->replies = DG_NEW_ARRAY(self->arena, const dg_reading *, count);
    for (size_t i = 0; i < count && mapping->service; i++) {
        const dg_action *action = &mapping->domain->actions.items[i];
        mapping->replies[i] = action->call ? reply_of(self, action) : NULL;
        if (action->call && !mapping->replies[i] && !dg_tolerate(self->error))
            return false;
    }
    return true;
}

static bool read_rule_file(const loader *self, const char *file, dg_rule_list *forward,
                           dg_rule_list *backward)
{
    return dg_rules_read(self->arena, self->mapping->terms, path_of(self, file), forward, backward,
                         self->error) ||
           dg_tolerate(self->error);
}

static bool compile(const loader *self, const dg_rule_list *rules, const dg_ruleset **compiled)
{
    *compiled = dg_ruleset_compile(self->arena, rules, self->error);
    return *compiled;
}

static bool concludes(const dg_rule_list *rules, dg_term term)
{
    DG_EACH (rule, *rules)
        DG_EACH (clause, rule->head)
            DG_EACH (operand, clause->operands)
                if (operand->constant == term)
                    return true;
    return false;
}

static bool read_rules(const loader *self)
{
    dg_mapping *mapping = self->mapping;
    dg_rule_list *up = &mapping->up_rules, *down = &mapping->down_rules;
    dg_rule_list *catalog = &mapping->catalog_rules;
    bool read = read_rule_file(self, "both.rules", down, up) &&
                read_rule_file(self, "up.rules", up, NULL) &&
                read_rule_file(self, "down.rules", down, NULL) &&
                read_rule_file(self, "catalog.rules", catalog, NULL);
    mapping->has_sizes = concludes(catalog, OCCI_SIZE_TEMPLATE);
    return read && compile(self, up, &mapping->up) && compile(self, down, &mapping->down) &&
           compile(self, catalog, &mapping->catalog);
}

/* Whether to go on after a stage. Without one of them, the mapping is of no use. */
static bool passes(loader *self, bool is_done)
{
    self->is_broken |= !is_done;
    return is_done || dg_tolerate(self->error);
}

static bool read_files(loader *self)
{
    self->reads = read_document(self, "reads.ttl", "dg:Read ");
    if (!passes(self, self->reads))
        return false;
    self->actions =
        read_document(self, "actions.ttl",
                      "dg:Action dg:Wait dg:Identity dg:Kept dg:Remembered dg:Manner dg:Secret ");
    if (!passes(self, self->actions) || !passes(self, read_manifest(self)) ||
        (self->reads && self->mapping->service && !passes(self, read_reads(self))) ||
        (self->actions && !passes(self, read_actions(self))) || !passes(self, read_rules(self)) ||
        self->is_broken)
        return false;
    /* What it would say of a mapping with gaps follows from those. */
    return dg_find_support(self->arena, self->mapping, self->error) || dg_has_tolerated() ||
           dg_tolerate(self->error);
}

const dg_mapping *dg_mapping_load(dg_arena *arena, const dg_hub *hub, const char *name,
                                  dg_place place, dg_error *error)
{
    dg_mapping *mapping = DG_NEW(arena, dg_mapping);
    mapping->folder =
        strchr(name, '/') ? name : dg_concat(arena, dg_data_dir(), "/mappings/", name);
    mapping->hub = hub;
    mapping->terms = dg_terms_copy(arena, hub->terms);
    loader self = {.arena = arena, .mapping = mapping, .error = error};
    if (access(path_of(&self, "mapping.ttl"), F_OK)) {
        dg_fail_at(error, place, "there is no mapping %s: %s holds no mapping.ttl", name,
                   mapping->folder);
        return NULL;
    }
    self.scratch = dg_arena_new();
    bool loaded = read_files(&self);
    dg_arena_free(self.scratch);
    return loaded ? mapping : NULL;
}
