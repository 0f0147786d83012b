#include "provider/folder.h"

#include "base/file.h"
#include "base/findings.h"

#include <unistd.h>

/* Each class has a space after it. */
static const dg_pair CLASSES[] = {
    {"mapping", "dg:Mapping dg:Error dg:Rate "},
    {"reads", "dg:Read "},
    {"actions", "dg:Action dg:Wait dg:Identity dg:Kept dg:Remembered dg:Manner dg:Secret "}};

static const dg_word INCLUDE_WORDS[] = {{"from", DG_TAKES_TEXT, DG_REQUIRED},
                                        {"both", DG_TAKES_TEXT, DG_REPEATED},
                                        {"up", DG_TAKES_TEXT, DG_REPEATED},
                                        {"down", DG_TAKES_TEXT, DG_REPEATED},
                                        {"catalog", DG_TAKES_TEXT, DG_REPEATED},
                                        {"actions", DG_TAKES_NAME, DG_REPEATED},
                                        {0}};

static const char *path_in(const dg_folder *folder, const char *name, const char *ending)
{
    return dg_format(folder->arena, "%s/%s.%s", folder->path, name, ending);
}

bool dg_folder_find(dg_folder *folder, const char *name, dg_place place)
{
    folder->path =
        strchr(name, '/') ? name : dg_concat(folder->arena, dg_data_dir(), "/mappings/", name);
    return !access(path_in(folder, "mapping", "ttl"), F_OK) ||
           dg_fail_at(folder->error, place, "there is no mapping %s: %s holds no mapping.ttl", name,
                      folder->path);
}

/* A misspelled class would make its entry vanish without a word. */
static bool check_classes(const dg_folder *folder, const dg_turtle *document, const char *allowed)
{
    DG_EACH_MATCH (match, document->graph, DG_NONE, RDF_TYPE, DG_NONE) {
        const char *name = dg_after(dg_spelling(folder->terms, match.triple.object), DG_NAMESPACE);
        if (!name || strstr(allowed, dg_concat(folder->scratch, "dg:", name, " ")))
            continue;
        dg_fail_at(folder->error, dg_turtle_place(document, match.triple),
                   "dg:%s has no meaning in this file, which takes %s", name, allowed);
        if (!dg_tolerate(folder->error))
            return false;
    }
    return true;
}

const dg_turtle *dg_folder_document(const dg_folder *folder, const char *name)
{
    dg_error *error = folder->error;
    const char *path = path_in(folder, name, "ttl");
    dg_turtle *document = dg_turtle_read(folder->scratch, folder->terms, path, error);
    if (!document && strstr(error->message, "namespace prefix"))
        dg_fail(error, DG_INVALID, "%s Mend it, or declare it with @prefix at the top of the file",
                error->message);
    const dg_pairs classes = {(dg_pair *)CLASSES, DG_COUNT(CLASSES), 0};
    if (!document || !check_classes(folder, document, dg_pairs_get(&classes, name)))
        return NULL;
    document->path = path; /* the places of clauses outlast the document */
    DG_PUSH(folder->scratch, document->prefixes, {"occi", DG_HUB});
    DG_PUSH(folder->scratch, document->prefixes, {"rdf", DG_RDF});
    return document;
}

/* Includes */

static bool find_source(dg_entry include, dg_folder *source)
{
    if (!dg_entry_check(include, INCLUDE_WORDS, source->error))
        return false;
    const char *name = dg_entry_text(include, "from");
    if (strchr(name, '/'))
        name = dg_path_beside(source->arena, include.document->path, name);
    return dg_folder_find(source, name, dg_entry_place(include, "from"));
}

static bool take_named(dg_arena *arena, const dg_rule_list *from, dg_guess *name, dg_rule_list *to)
{
    size_t count = to->count;
    DG_EACH (rule, *from) {
        dg_guess_consider(name, rule->name);
        if (dg_text_is(name->written, rule->name))
            DG_PUSH(arena, *to, *rule);
    }
    return to->count > count;
}

static bool include_rules(dg_folder source, dg_entry include, const char *file,
                          dg_rule_list *forward, dg_rule_list *backward)
{
    dg_strings lists = dg_entry_texts(include, file);
    dg_rule_list there = {0}, back = {0};
    if (!lists.count)
        return true;
    if (!find_source(include, &source) ||
        !dg_rules_read(source.arena, source.terms, path_in(&source, file, "rules"), &there,
                       backward ? &back : NULL, source.error))
        return false;
    DG_EACH (list, lists) {
        char *rest = dg_copy(source.scratch, *list);
        for (const char *name; (name = strtok_r(rest, " ,\t\r\n", &rest));) {
            dg_guess guess = {.written = dg_text_of(name)};
            if (backward)
                take_named(source.arena, &back, &guess, backward);
            if (take_named(source.arena, &there, &guess, forward))
                continue;
            dg_fail_at(source.error, dg_entry_place(include, file), "%s has no rule %s",
                       path_in(&source, file, "rules"), name);
            dg_suggest(source.error, &guess);
            if (!dg_tolerate(source.error))
                return false;
        }
    }
    return true;
}

bool dg_folder_rules(const dg_folder *folder, dg_entry mapping, const char *name,
                     dg_rule_list *forward, dg_rule_list *backward)
{
    dg_entries includes =
        mapping.document ? dg_entry_children(mapping, "include") : (dg_entries){0};
    DG_EACH (include, includes)
        if (!include_rules(*folder, *include, name, forward, backward))
            return false;
    return dg_rules_read(folder->arena, folder->terms, path_in(folder, name, "rules"), forward,
                         backward, folder->error);
}

static bool include_entries(dg_folder source, dg_entry include, dg_entries *entries)
{
    if (!find_source(include, &source))
        return false;
    dg_term_list nodes = dg_entry_terms(include, "actions");
    const dg_turtle *document = nodes.count ? dg_folder_document(&source, "actions") : NULL;
    for (size_t i = 0; document && i < nodes.count; i++) {
        dg_entry entry = {source.arena, document, nodes.items[i]};
        if (!dg_graph_has(document->graph, entry.node, RDF_TYPE, DG_NONE))
            return dg_fail_at(source.error, dg_entry_place(include, "actions"),
                              "%s has no action, wait or marked property %s", document->path,
                              dg_entry_name(entry));
        DG_PUSH(source.scratch, *entries, entry);
    }
    return document || !nodes.count;
}

bool dg_folder_included_entries(const dg_folder *folder, dg_entry mapping, dg_entries *entries)
{
    dg_entries includes = dg_entry_children(mapping, "include");
    DG_EACH (include, includes)
        if (!include_entries(*folder, *include, entries))
            return false;
    return true;
}
