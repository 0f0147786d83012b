/* Message shapes: a provider's operations and the trees that they take and return, whatever
 * description they came from and whatever encoding carries them. */
#ifndef DG_WIRE_SHAPE_H
#define DG_WIRE_SHAPE_H

#include "base/error.h"

typedef enum {
    DG_SHAPE_STRUCTURE,
    DG_SHAPE_STRING,
    DG_SHAPE_INTEGER,
    DG_SHAPE_REAL,
    DG_SHAPE_BOOLEAN,
} dg_shape_type;

typedef struct dg_shape dg_shape;
typedef DG_VECTOR(dg_shape) dg_shapes;

struct dg_shape {
    const char *name;
    dg_shape_type type;
    bool repeated, required;
    /* Of a structure. All of one type share them, so cycles are possible. */
    const dg_shapes *members;
};

/* Where an operation of a REST service is, and where in the request each of its inputs goes. */
typedef struct {
    const char *service, *method;
    const char *path; /* with {variables} */
    dg_strings query;
    const dg_shapes *body; /* NULL if it has none */
} dg_rest_binding;

typedef struct {
    const char *name;
    dg_shape input, output; /* named as the messages' root elements */
    dg_rest_binding rest;
} dg_signature;

typedef struct {
    const char *path;
    bool is_rest; /* its operations have bindings, and its replies are JSON instead of XML */
    DG_VECTOR(dg_signature) operations;
} dg_service;

const dg_signature *dg_service_find(const dg_service *service, const char *operation);
const dg_shape *dg_shape_member(const dg_shape *structure, dg_text name);

/* The same for a name that a user wrote in `path`. The error lists the members that do exist. */
const dg_shape *dg_shape_require(const dg_shape *structure, dg_text name, const char *path,
                                 dg_place place, dg_error *error);

/* Checks that `path`, which led to this shape, ends at a value. */
bool dg_shape_check_value(const dg_shape *shape, const char *path, dg_place place, dg_error *error);

/* Checks a dotted input name such as "Filter.1.Value.*" against an operation's input. A repeated
 * member is followed by a number or a star, and the name ends at a value. */
bool dg_input_check(const dg_signature *operation, const char *name, dg_place place,
                    dg_error *error);

#endif
