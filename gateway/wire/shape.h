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
    const char *name; /* "*" is a member of any name */
    dg_shape_type type;
    bool repeated, required;
    /* Of a structure, in the order that XML takes them; of a value, its XML attributes. All of one
     * type share them, so cycles are possible. */
    const dg_shapes *members;
    /* The types that a reply may hold in its stead, each a shape with the type's name; or NULL. */
    const dg_shapes *variants;
    const char *xml_namespace; /* NULL if it is unqualified */
    bool is_attribute;
};

/* The sole, repeated member of a reply that is a bare list: a JSON array, or key-value records. */
#define DG_LIST_ITEM "item"

typedef enum {
    DG_AS_XML,
    DG_AS_JSON,
    DG_AS_FORM,      /* application/x-www-form-urlencoded */
    DG_AS_KEY_VALUE, /* text/plain: "key value" lines, and a blank line between records */
} dg_encoding;

/* Where an operation of a REST service is, and where in the request each of its inputs goes. The
 * names and the body's members are all members of its input. */
typedef struct {
    const char *service; /* an address, a name that the plugin knows, or "" */
    const char *method;  /* NULL if the operation has no such binding */
    const char *path;    /* from its slash, with {variables} */
    dg_strings query;
    const dg_shapes *body; /* NULL if it has none */
    dg_strings headers;
    dg_encoding encoding;   /* of the body */
    const char *media_type; /* of the body; NULL for its encoding's usual one */
    const dg_shape *root;   /* of an XML body: the element that holds its members */
} dg_rest_binding;

typedef enum {
    DG_NO_SOAP,
    DG_SOAP_1_1,
    DG_SOAP_1_2,
} dg_soap_version;

/* An operation's input and output are the one element in the envelope's body. In the rpc style that
 * is the wrapper, with the parts for members. */
typedef struct {
    dg_soap_version version;
    const char *address, *action; /* either may be NULL */
    bool is_encoded;
    bool is_bare; /* instead, the messages' members are the body's children; both are named Body */
} dg_soap_binding;

typedef struct {
    const char *name;
    dg_shape input, output; /* named as the messages' root elements */
    dg_rest_binding rest;
    dg_soap_binding soap;
    dg_encoding reply_encoding;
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
