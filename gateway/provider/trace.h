/* The account of a request's way through the engine that `dragoman explain` prints. Each function
 * does nothing unless the account has a trace. Secrets are left out. */
#ifndef DG_PROVIDER_TRACE_H
#define DG_PROVIDER_TRACE_H

#include "provider/account.h"

void dg_trace_call(const dg_account *account, const char *operation, const dg_pairs *inputs);

void dg_trace_facts(const dg_account *account, const char *heading, const dg_graph *graph,
                    const dg_triples *facts);

void dg_trace_firings(const dg_account *account, const char *heading, const dg_graph *graph,
                      const dg_firings *firings);

#endif
