/* A hearing: what the policies of one decision make of one provider and its offers. */
#ifndef DG_BROKER_HEARING_H
#define DG_BROKER_HEARING_H

#include "broker/bounds.h"
#include "broker/situation.h"

typedef struct {
    dg_arena *arena;
    const dg_bench *bench;
    const dg_graph **graphs; /* by judge: the situation, with its deductions */
} dg_session;

typedef struct {
    dg_opinion of_provider;
    dg_appraisal of_offers;
} dg_judgement;

typedef struct {
    const dg_session *session;
    const dg_stock *stock;
    dg_judgement *judgements; /* by judge */
    dg_bounds bounds;
    const uint32_t *order; /* its rows, best first */
    const char *image;     /* that it must boot, or NULL */
    bool particular;       /* the rules care about its sizes in ways that its mapping does not */
    const char *rejection; /* of the whole provider, or NULL; then only the cause is set too */
    dg_cause cause;
} dg_hearing;

/* Runs each policy on the situation, which gains the matching rules' deductions. */
bool dg_session_open(dg_arena *arena, const dg_bench *bench, dg_graph *situation,
                     dg_session *session, dg_error *error);

bool dg_hear(const dg_session *session, dg_term provider, dg_stock *stock, dg_hearing *hearing,
             dg_error *error);

/* Why a policy rejects the offer in this row, or NULL. */
const char *dg_objection(const dg_hearing *hearing, size_t row, const dg_judge **objector);

/* Where two offers of one session first differ. */
typedef struct {
    size_t judge; /* the number of judges if they are equal */
    size_t rank;
    double first, second;
} dg_difference;

dg_difference dg_difference_of(const dg_hearing *one, size_t row, const dg_hearing *other,
                               size_t other_row);

#endif
