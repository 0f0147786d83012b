/* The compiled form of a reading: reading.c writes it, and annotator.c follows it. */
#ifndef DG_WIRE_RECORD_H
#define DG_WIRE_RECORD_H

#include "wire/path.h"
#include "wire/reading.h"

typedef struct {
    dg_term property;
    dg_term refers; /* the class that the value is an id in, or DG_NONE for a plain value */
    dg_path path;
} dg_field;

typedef struct dg_record dg_record;
typedef DG_VECTOR(dg_record) dg_records;

struct dg_record {
    dg_term class; /* DG_NONE for a blank node, which has no key either */
    dg_path at;
    DG_VECTOR(dg_path) key; /* a part without an end is the parent's key */
    DG_VECTOR(dg_field) fields;
    dg_term_list to_parent;
    dg_records nested;
};

struct dg_reading {
    dg_arena *arena;
    dg_path_step root;
    dg_records records;
    dg_path capture;    /* without an end if nothing is captured */
    const char *header; /* that is captured instead, or NULL */
    bool counts;        /* the number of records is captured instead */
    dg_record_outlines outlines;
};

#endif
