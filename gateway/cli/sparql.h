/* SPARQL, by rasqal. It is a module of its own, so that only `dragoman query` loads that library.
 */
#ifndef DG_CLI_SPARQL_H
#define DG_CLI_SPARQL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *query;
    const char *turtle, *base; /* the only data that it may read */
    const char *format;        /* rasqal's name for one, for the results of a SELECT */
    char *failure;
    size_t failure_size;
} dg_sparql_job;

/* Prints the results. Fetches nothing. */
typedef bool dg_sparql_runner(const dg_sparql_job *job);

__attribute__((visibility("default"))) extern dg_sparql_runner *const dg_run_sparql;

#endif
