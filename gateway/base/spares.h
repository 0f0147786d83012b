/* Spares: freed memory that a busy thread keeps by size, up to 32 MiB, for its next requests. Each
 * makes some hundred allocations, and malloc sweeps up its small blocks whenever it is asked for a
 * large one, which slows them all.
 *
 * The functions work as the C library's and deal in the same blocks, so the two may be mixed. On a
 * thread that keeps no spares they just call those. */
#ifndef DG_BASE_SPARES_H
#define DG_BASE_SPARES_H

#include <stddef.h>

/* This thread keeps spares from the one call until the other, which frees them. */
void dg_spares_keep(void);
void dg_spares_drop(void);

void *dg_malloc(size_t size);
void *dg_calloc(size_t count, size_t size);
void *dg_realloc(void *memory, size_t size);
char *dg_strdup(const char *string);
void dg_free(void *memory);

/* The same without asking malloc, for a block that was asked for with this power of two. */
void dg_free_sized(void *memory, size_t size);

#endif
