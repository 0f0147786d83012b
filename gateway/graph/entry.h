/* Entries: the nodes of a Turtle document that describe something in the words of the dg:
 * namespace, such as an action or an OCCI kind. Words are given without their namespace. */
#ifndef DG_GRAPH_ENTRY_H
#define DG_GRAPH_ENTRY_H

#include "graph/turtle.h"

typedef struct {
    dg_arena *arena;
    const dg_turtle *document;
    dg_term node;
} dg_entry;

typedef DG_VECTOR(dg_entry) dg_entries;

typedef enum {
    DG_TAKES_TEXT,
    DG_TAKES_NUMBER, /* not negative */
    DG_TAKES_BOOLEAN,
    DG_TAKES_NAME,
    DG_TAKES_ENTRY,
    DG_TAKES_ANY_ENTRY, /* which another document may define */
} dg_word_type;

typedef enum {
    DG_OPTIONAL,
    DG_REQUIRED,
    DG_REPEATED,
} dg_word_use;

typedef struct {
    const char *name;
    dg_word_type type;
    dg_word_use use;
} dg_word;

/* The entries that are `a dg:CLASS`, in the written order. */
dg_entries dg_entries_of(dg_arena *arena, const dg_turtle *document, const char *class);

/* Refuses a word that is not in the list (which ends with a NULL name) or is used otherwise. */
bool dg_entry_check(dg_entry entry, const dg_word *words, dg_error *error);

/* DG_NONE, NULL or the fallback if the word is absent. */
dg_term dg_entry_term(dg_entry entry, const char *word);
const char *dg_entry_text(dg_entry entry, const char *word);
double dg_entry_number(dg_entry entry, const char *word, double fallback);
bool dg_entry_flag(dg_entry entry, const char *word);

dg_term_list dg_entry_terms(dg_entry entry, const char *word);
dg_strings dg_entry_texts(dg_entry entry, const char *word);
dg_entries dg_entry_children(dg_entry entry, const char *word);

/* What follows the last # of the entry's IRI. */
const char *dg_entry_name(dg_entry entry);

/* Where the word stands, or else the entry. */
dg_place dg_entry_place(dg_entry entry, const char *word);

#endif
