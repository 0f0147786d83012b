#include "reverse/served.h"

#include <glob.h>

static const dg_word SERVING_WORDS[] = {{"listItem", DG_TAKES_TEXT, DG_REQUIRED},
                                        {"filterName", DG_TAKES_TEXT, DG_REQUIRED},
                                        {"filterValue", DG_TAKES_TEXT, DG_REQUIRED},
                                        {"pageSize", DG_TAKES_TEXT, DG_REQUIRED},
                                        {"pageInput", DG_TAKES_TEXT, DG_REQUIRED},
                                        {"pageToken", DG_TAKES_TEXT, DG_REQUIRED},
                                        {"longest", DG_TAKES_TEXT, DG_REPEATED},
                                        {"atMost", DG_TAKES_TEXT, DG_REPEATED},
                                        {"neverEmpty", DG_TAKES_TEXT, DG_REPEATED},
                                        {"secret", DG_TAKES_TEXT, DG_REPEATED},
                                        {"dryRun", DG_TAKES_TEXT, DG_REQUIRED},
                                        {"fault", DG_TAKES_ENTRY, DG_REPEATED},
                                        {0}};

static const dg_word CLASS_WORDS[] = {{"kind", DG_TAKES_NAME, DG_OPTIONAL},
                                      {"prefix", DG_TAKES_TEXT, DG_OPTIONAL},
                                      {"namedBy", DG_TAKES_TEXT, DG_REPEATED},
                                      {"missing", DG_TAKES_TEXT, DG_OPTIONAL},
                                      {"malformed", DG_TAKES_TEXT, DG_OPTIONAL},
                                      {"needs", DG_TAKES_NAME, DG_REPEATED},
                                      {0}};

dg_served *dg_serving_operation(const dg_serving *serving, const char *name)
{
    DG_EACH (served, serving->operations)
        if (dg_same(served->name, name))
            return served;
    return NULL;
}

dg_served_class *dg_serving_class(const dg_serving *serving, dg_term class)
{
    DG_EACH (each, serving->classes)
        if (each->node == class)
            return each;
    return NULL;
}

const dg_served_class *dg_serving_class_for(const dg_serving *serving, dg_term hub_class)
{
    DG_EACH (each, serving->classes)
        if (each->hub_class == hub_class)
            return each;
    return NULL;
}

/* In the order of their names. */
static dg_strings files_like(const dg_sources *sources, const char *ending)
{
    dg_strings paths = {0};
    glob_t found = {0};
    if (!glob(dg_concat(sources->arena, sources->mapping->folder, "/serve/*", ending), 0, NULL,
              &found))
        for (size_t i = 0; i < found.gl_pathc; i++)
            DG_PUSH(sources->arena, paths, dg_copy(sources->arena, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

static const char *mapping_file(const dg_sources *sources, const char *name)
{
    return dg_concat(sources->arena, sources->mapping->folder, "/", name);
}

static bool read_documents(dg_sources *sources)
{
    dg_strings paths = files_like(sources, ".ttl");
    DG_EACH (path, paths) {
        const dg_turtle *document =
            dg_turtle_read(sources->arena, sources->terms, *path, sources->error);
        if (!document)
            return false;
        DG_PUSH(sources->arena, sources->documents, document);
    }
    sources->reads = dg_turtle_read(sources->arena, sources->terms,
                                    mapping_file(sources, "reads.ttl"), sources->error);
    return sources->reads;
}

/* The mapping's own rules, with those of the files that end so. */
static const dg_ruleset *rules_beside(const dg_sources *sources, const dg_rule_list *own,
                                      const char *ending)
{
    dg_rule_list *rules = DG_NEW(sources->arena, dg_rule_list);
    DG_EACH (rule, *own)
        DG_PUSH(sources->arena, *rules, *rule);
    dg_strings paths = files_like(sources, ending);
    DG_EACH (path, paths)
        if (!dg_rules_read(sources->arena, sources->terms, *path, rules, NULL, sources->error))
            return NULL;
    return dg_ruleset_compile(sources->arena, rules, sources->error);
}

static bool read_rules(const dg_sources *sources, dg_serving *self)
{
    dg_rule_list down = {0}, up = {0};
    if (!dg_rules_read(sources->arena, sources->terms, mapping_file(sources, "both.rules"), &down,
                       &up, sources->error))
        return false;
    self->down = rules_beside(sources, &down, ".down.rules");
    self->up = self->down ? rules_beside(sources, &self->mapping->up_rules, ".up.rules") : NULL;
    const dg_ruleset *catalog_rules =
        self->up ? rules_beside(sources, &self->mapping->catalog_rules, ".catalog.rules") : NULL;
    dg_graph *catalog = dg_graph_new(sources->arena, sources->terms, NULL);
    self->catalog = catalog;
    return catalog_rules && dg_infer(catalog_rules, catalog, sources->arena, NULL, sources->error);
}

static bool read_conventions(dg_sources *sources, dg_serving *self)
{
    dg_entries entries = dg_sources_entries(sources, "Serving");
    if (entries.count != 1)
        return dg_fail_at(sources->error, (dg_place){mapping_file(sources, "serve"), 0},
                          "exactly one entry must be a dg:Serving");
    dg_entry entry = entries.items[0];
    sources->list_item = dg_entry_text(entry, "listItem");
    sources->page_token = dg_entry_text(entry, "pageToken");
    self->filter_name = dg_entry_text(entry, "filterName");
    self->filter_value = dg_entry_text(entry, "filterValue");
    self->page_size = dg_entry_text(entry, "pageSize");
    self->page_input = dg_entry_text(entry, "pageInput");
    self->dry_run = dg_entry_text(entry, "dryRun");
    dg_entries many = dg_sources_entries(sources, "Many");
    DG_EACH (property, many)
        DG_PUSH(sources->arena, self->many, property->node);
    self->never_empty = dg_entry_texts(entry, "neverEmpty");
    self->secret = dg_entry_texts(entry, "secret");
    return dg_entry_check(entry, SERVING_WORDS, sources->error) &&
           dg_entry_pairs(entry, "longest", &self->longest, sources->error) &&
           dg_entry_pairs(entry, "atMost", &self->at_most, sources->error) &&
           dg_served_faults_read(entry, &self->faults, sources->error);
}

static void list_properties(dg_arena *arena, const dg_category *category, dg_term_list *list)
{
    DG_EACH (attribute, category->attributes)
        if (!attribute->secret && attribute->property != OCCI_ID &&
            attribute->type != DG_REFERENCE_VALUE && attribute->type != DG_RULES_VALUE)
            dg_terms_include(arena, list, attribute->property);
    DG_EACH (mixin, category->mixins) {
        list_properties(arena, *mixin, list);
        if ((*mixin)->sets)
            dg_terms_include(arena, list, (*mixin)->sets);
    }
}

static bool read_class(const dg_sources *sources, dg_serving *self, dg_entry entry)
{
    if (!dg_entry_check(entry, CLASS_WORDS, sources->error))
        return false;
    if (!dg_serving_class(self, entry.node))
        DG_PUSH(sources->arena, self->classes, {.node = entry.node, .prefix = ""});
    dg_served_class *class = dg_serving_class(self, entry.node);
    if (dg_entry_term(entry, "kind"))
        class->hub_class = dg_entry_term(entry, "kind");
    if (dg_entry_text(entry, "prefix"))
        class->prefix = dg_entry_text(entry, "prefix");
    if (dg_entry_text(entry, "missing")) {
        class->missing = dg_entry_text(entry, "missing");
        class->malformed = dg_entry_text(entry, "malformed");
    }
    DG_EACH (category, self->mapping->hub->categories)
        if ((*category)->node == class->hub_class && (*category)->initial_state)
            class->kind = *category;
    if (class->kind)
        list_properties(sources->arena, class->kind, &class->properties);
    dg_entry_words(entry, "namedBy", &class->named_by);
    dg_term_list needs = dg_entry_terms(entry, "needs");
    DG_EACH (needed, needs)
        DG_PUSH(sources->arena, class->needs, *needed);
    return true;
}

static bool read_operation(const dg_sources *sources, dg_serving *self, dg_entry entry)
{
    const char *name = dg_entry_name(entry);
    if (dg_serving_operation(self, name))
        return true;
    dg_served served = {.name = name, .signature = dg_service_find(self->mapping->service, name)};
    dg_entries parts = dg_sources_parts(sources, entry);
    DG_EACH (part, parts)
        if (!dg_served_read(sources, *part, &served))
            return false;
    if (!dg_served_finish(sources, self, entry, &served))
        return false;
    DG_PUSH(sources->arena, self->operations, served);
    return true;
}

const dg_serving *dg_serving_load(dg_arena *arena, const dg_mapping *mapping, dg_error *error)
{
    dg_serving *self = DG_NEW(arena, dg_serving);
    dg_terms *terms = dg_terms_copy(arena, mapping->terms);
    *self = (dg_serving){.mapping = mapping, .terms = terms};
#define INTERN(name) self->word.name = dg_iri(terms, DG_NAMESPACE #name);
    DG_SERVING_WORDS(INTERN)
#undef INTERN
    dg_sources sources = {.arena = arena, .terms = terms, .mapping = mapping, .error = error};
    if (!read_documents(&sources) || !read_conventions(&sources, self) ||
        !read_rules(&sources, self))
        return NULL;
    dg_entries classes = dg_sources_entries(&sources, "Class");
    DG_EACH (entry, classes)
        if (!read_class(&sources, self, *entry))
            return NULL;
    dg_entries operations = dg_sources_entries(&sources, "Served");
    DG_EACH (entry, operations)
        if (!read_operation(&sources, self, *entry))
            return NULL;
    return self;
}
