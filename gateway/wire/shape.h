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

/* What a description says of a type beyond its form. */
typedef struct {
    const char *space, *name; /* NULL for one without a name */
    dg_strings values;        /* if it lists the only ones allowed */
} dg_named_type;

/* A member named * stands for members of any other name. */
struct dg_shape {
    const char *name;
    dg_shape_type type;
    bool repeated, required;
    bool is_attribute; /* in XML. A member named "value" with `is_content` is its element's text. */
    bool is_content;
    /* Of a structure, in the order of its schema. All of one type share them, so cycles are
     * possible. */
    const dg_shapes *members;
    const char *space;             /* its XML namespace, or NULL if it is unqualified */
    const dg_named_type *declared; /* may be NULL */
    /* The types that a reply may hold in its stead, each a shape with the type's name; or NULL. */
    const dg_shapes *variants;
};

typedef enum {
    DG_IN_PATH,
    DG_IN_QUERY,
    DG_IN_HEADER,
} dg_parameter_place;

typedef struct {
    const char *name;  /* on the wire */
    const char *input; /* the member of the operation's input that gives it; NULL if it is fixed */
    const char *fixed;
    dg_parameter_place place;
    bool joined; /* a list is one value with commas, instead of the parameter repeated */
} dg_parameter;

#define DG_BARE_MEMBER "item"

typedef struct {
    const char *media_type; /* NULL if there is no body */
    /* The body is not an object but a list or a value: that of its sole member, DG_BARE_MEMBER. */
    bool is_bare;
} dg_payload;

/* Where an operation of a REST service is, and where in the request each of its inputs goes. */
typedef struct {
    const char *service, *method;
    const char *path; /* with {variables} */
    DG_VECTOR(dg_parameter) parameters;
    const dg_shapes *body; /* NULL if it has none. In XML its root is named as the input. */
    dg_payload request, reply;
} dg_rest_binding;

/* In both styles the input and the output are the element in the envelope's body: for rpc the
 * wrapper, whose members are the parts. */
typedef struct {
    int version;                  /* 11 or 12; 0 if the description has no SOAP binding */
    const char *address, *action; /* either may be NULL */
    bool is_rpc, is_encoded;
} dg_soap_binding;

typedef struct {
    const char *name;
    dg_shape input, output; /* named as the messages' root elements */
    dg_rest_binding rest;
    dg_soap_binding soap;
} dg_signature;

typedef struct {
    const char *path;
    bool is_rest; /* its operations have REST bindings */
    DG_VECTOR(dg_signature) operations;
} dg_service;

const dg_signature *dg_service_find(const dg_service *service, const char *operation);
const dg_shape *dg_shape_member(const dg_shape *structure, dg_text name);

/* Whether the operation's reply has the member that a path starts with. */
bool dg_reply_may_have(const dg_signature *operation, const char *path);

/* The member of this name, or else the one that takes any. */
const dg_shape *dg_shape_taking(const dg_shape *structure, dg_text name);

/* The same for a name that a user wrote in `path`. The error lists the members that do exist. */
const dg_shape *dg_shape_require(const dg_shape *structure, dg_text name, const char *path,
                                 dg_place place, dg_error *error);

/* Checks that `path`, which led to this shape, ends at a value. */
bool dg_shape_check_value(const dg_shape *shape, const char *path, dg_place place, dg_error *error);

/* What a dotted input name such as "Filter.1.Value.*" leads to in an operation's input, or NULL. A
 * repeated member is followed by a number or a star. */
const dg_shape *dg_input_shape(const dg_signature *operation, const char *name, dg_place place,
                               dg_error *error);

/* Checks that it leads to a value. */
bool dg_input_check(const dg_signature *operation, const char *name, dg_place place,
                    dg_error *error);

#endif
