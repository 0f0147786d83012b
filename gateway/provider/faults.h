/* What a provider's errors mean, by the dg:Error entries of its mapping. */
#ifndef DG_PROVIDER_FAULTS_H
#define DG_PROVIDER_FAULTS_H

#include "graph/entry.h"

typedef struct {
    const char *name;
    dg_cause cause;
    bool uncertain; /* the call may have been carried out all the same */
} dg_fault_meaning;

typedef struct {
    dg_strings codes, messages; /* shell patterns; with no messages, any will do */
    const dg_fault_meaning *meaning;
} dg_fault_class;

typedef DG_VECTOR(dg_fault_class) dg_fault_classes;

bool dg_fault_classes_read(dg_arena *arena, const dg_turtle *document, dg_fault_classes *classes,
                           dg_error *error);

/* By the first class that lists the code and the message; failing that, by the HTTP status. */
const dg_fault_meaning *dg_fault_meaning_of(const dg_fault_classes *classes, const char *code,
                                            const char *message, int status);

/* Whether a refusal with this cause might not be met at another provider. */
static inline bool dg_means_no_room(dg_cause cause)
{
    return cause == DG_UNAVAILABLE || cause == DG_QUOTA;
}

#endif
