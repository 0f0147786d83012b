/* A YAML file as a tree that remembers its lines. Scalars stay text, keys are unique, and size and
 * depth are bounded with aliases expanded, so the tree is safe to walk recursively. */
#ifndef DG_CONFIG_DOCUMENT_H
#define DG_CONFIG_DOCUMENT_H

#include "base/error.h"

enum {
    DG_YAML_MAX_SIZE = 4 * 1024 * 1024,
    DG_YAML_MAX_DEPTH = 16,
    DG_YAML_MAX_KEY_SIZE = 128,
};

typedef enum {
    DG_YAML_NULL,
    DG_YAML_SCALAR,
    DG_YAML_LIST,
    DG_YAML_MAP,
} dg_yaml_type;

typedef struct dg_yaml dg_yaml;

struct dg_yaml {
    dg_yaml_type type;
    const char *key; /* an item of a list has the list's */
    dg_place place;  /* of the key, in a map */
    const char *text;
    DG_VECTOR(dg_yaml) children;
};

/* An empty file gives a null. */
const dg_yaml *dg_yaml_read(dg_arena *arena, const char *path, dg_error *error);

/* A map's entry, or NULL. */
const dg_yaml *dg_yaml_get(const dg_yaml *map, const char *key);

#endif
