/* The operations, in one table for each subject. A table ends with a zeroed entry. */
#ifndef SANDBOX_OPERATIONS_H
#define SANDBOX_OPERATIONS_H

#include "call.h"

enum {
    MAX_INPUT_NAMES = 5
};

/* Its inputs are checked against these names before it runs. */
typedef struct {
    const char *name;
    bool (*run)(const sandbox_call *call);
    const char *required[MAX_INPUT_NAMES], *optional[MAX_INPUT_NAMES], *lists[MAX_INPUT_NAMES];
} sandbox_operation;

extern const sandbox_operation sandbox_server_operations[];
extern const sandbox_operation sandbox_disk_operations[];
extern const sandbox_operation sandbox_network_operations[];
extern const sandbox_operation sandbox_exposure_operations[];
extern const sandbox_operation sandbox_inventory_operations[];

#endif
