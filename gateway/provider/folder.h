/* The files of a mapping's folder, and the parts that it takes from other mappings' by dg:include.
 * What is taken keeps its place in its own file. */
#ifndef DG_PROVIDER_FOLDER_H
#define DG_PROVIDER_FOLDER_H

#include "graph/entry.h"
#include "rules/rules.h"

typedef struct {
    dg_arena *arena;
    dg_arena *scratch; /* for the documents, which nothing needs once they are read */
    dg_terms *terms;
    const char *path;
    dg_error *error; /* where every function here reports */
} dg_folder;

/* `name` is an installed mapping's, or with a slash a path. `place` is where it was named. Sets the
 * folder's path. */
bool dg_folder_find(dg_folder *folder, const char *name, dg_place place);

/* `name` is "mapping", "reads" or "actions". */
const dg_turtle *dg_folder_document(const dg_folder *folder, const char *name);

/* Appends the rules of NAME.rules as dg_rules_read does, and those that the dg:Mapping includes.
 * Its document may be NULL. */
bool dg_folder_rules(const dg_folder *folder, dg_entry mapping, const char *name,
                     dg_rule_list *forward, dg_rule_list *backward);

/* Appends the entries of other mappings' actions.ttl that the dg:Mapping includes. */
bool dg_folder_included_entries(const dg_folder *folder, dg_entry mapping, dg_entries *entries);

#endif
