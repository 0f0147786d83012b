/* How a server treats freed memory: it keeps it while requests come, which spares them sweeps of
 * the heap and page faults, and gives it back to the system when they stop. */
#ifndef DG_CLI_HEAP_H
#define DG_CLI_HEAP_H

/* Has the libraries use the spares too. */
void dg_heap_open(void);

void dg_heap_hoard(void);
void dg_heap_trim(void);

#endif
