/* The store's tables, in SQL that PostgreSQL shares. Every call blocks. */
#ifndef DG_STORE_TABLES_H
#define DG_STORE_TABLES_H

#include "store/database.h"

typedef struct {
    enum {
        DG_PUT_OPERATION,
        DG_PUT_ENTITY,
        DG_DROP_ENTITY,
    } type;
    union {
        dg_operation_row operation;
        dg_entity_row entity;
    };
} dg_write;

extern const char DG_TABLES_SCHEMA[];

bool dg_tables_write(dg_database *database, const dg_write *write, dg_error *error);

/* Deletes the operations that finished more than 30 days ago. */
bool dg_tables_prune(dg_database *database, dg_error *error);

bool dg_tables_each_entity(dg_database *database,
                           void (*visit)(void *context, const dg_entity_row *), void *context,
                           dg_error *error);

/* Oldest first. */
bool dg_tables_each_open_operation(dg_database *database,
                                   void (*visit)(void *context, const dg_operation_row *),
                                   void *context, dg_error *error);

#endif
