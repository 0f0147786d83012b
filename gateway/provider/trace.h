/* The account of a request's way through the engine that `dragoman explain` prints. Each function
 * does nothing unless the account has a trace. Secrets are left out. */
#ifndef DG_PROVIDER_TRACE_H
#define DG_PROVIDER_TRACE_H

#include "provider/account.h"
#include "provider/downward.h"

typedef struct {
    dg_buffer text;
    const char *rule; /* the one whose silence is to be explained; NULL for those that came close */
} dg_trace;

static inline void dg_trace_attach(dg_account *account, dg_trace *trace)
{
    account->trace = &trace->text;
}

void dg_trace_call(const dg_account *account, const char *operation, const dg_pairs *inputs);

void dg_trace_facts(const dg_account *account, const char *heading, const dg_graph *graph,
                    const dg_triples *facts);

/* Of the rules going up. */
void dg_trace_firings(const dg_account *account, const char *heading, const dg_graph *graph,
                      const dg_firings *firings);

/* What was asked for, and which of the rules going down fired and which did not. */
void dg_trace_lowering(const dg_account *account, const dg_triples *asked,
                       const dg_lowering *lowering);

#endif
