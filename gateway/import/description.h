/* Providers' descriptions: WSDL 1.1, WADL, hRESTS and OpenAPI 3, read into message shapes.
 * docs/import.md says how each is understood. Nothing is ever fetched. */
#ifndef DG_IMPORT_DESCRIPTION_H
#define DG_IMPORT_DESCRIPTION_H

#include "wire/shape.h"

typedef struct {
    const char *summary; /* may be NULL */
    /* If it is an earlier operation again at another address: that one's index + 1. */
    size_t repeats;
} dg_operation_note;

/* In the words of dg:protocol. Any may be NULL. */
typedef struct {
    const char *kind, *key_header, *login_url;
} dg_sign_in;

typedef struct {
    const char *title;
    dg_service service;
    DG_VECTOR(dg_operation_note) notes; /* by the index of the operation */
    dg_sign_in sign_in;
    dg_strings warnings; /* what the documents leave undefined, as "FILE:LINE: text" */
} dg_description;

/* Reads the documents of one service, telling their formats by their contents. What they refer to
 * must lie under `root`, or if that is NULL, under the folder of the document that was named.
 * The arena also keeps the documents' trees. */
const dg_description *dg_description_read(dg_arena *arena, const dg_strings *paths,
                                          const char *root, dg_error *error);

#endif
