# OCCI's HTTP protocol, as the plugin `occi` presents it to a mapping.
#
# A collection goes by its kind's term, which the plugin turns into the peer's location. A body is
# written here in OCCI's JSON, and sent as text/plain. A reply is described as the plugin gives it,
# whichever rendering the peer chose.
openapi: 3.0.3
info: {title: An OCCI server, version: "1.2"}

paths:
  /-/:
    get:
      operationId: discover
      responses: {"200": {$ref: "#/components/responses/Model"}}
  /{collection}/:
    parameters: [{$ref: "#/components/parameters/collection"}]
    get:
      operationId: list
      responses: {"200": {$ref: "#/components/responses/Entities"}}
    post:
      operationId: create
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}}
        - {name: Dragoman-Bid, in: header, schema: {type: string}}
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}}
      responses: {"201": {$ref: "#/components/responses/Created"}}
  /{collection}/{id}:
    parameters: [{$ref: "#/components/parameters/collection"}, {$ref: "#/components/parameters/id"}]
    get:
      operationId: get
      responses: {"200": {$ref: "#/components/responses/Entities"}}
    post:
      operationId: update
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}}
      responses: {"200": {description: Accepted}}
    delete:
      operationId: delete
      responses: {"200": {description: Accepted}}
  /{collection}/{id}?action={term}:
    parameters:
      - $ref: "#/components/parameters/collection"
      - $ref: "#/components/parameters/id"
      - {name: term, in: path, required: true, schema: {type: string}}
    post:
      operationId: invoke
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Invocation"}}}}
      responses: {"200": {description: Accepted}}
  # An update once more, since no inputs make an empty array. A fragment is never sent.
  /{collection}/{id}#rules:
    parameters: [{$ref: "#/components/parameters/collection"}, {$ref: "#/components/parameters/id"}]
    post:
      operationId: clear_rules
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NoRules"}}}}
      responses: {"200": {description: Accepted}}

components:
  parameters:
    collection: {name: collection, in: path, required: true, schema: {type: string}}
    id: {name: id, in: path, required: true, schema: {type: string}}

  responses:
    Model:
      description: The peer's categories
      content:
        application/json:
          schema:
            required: [model]
            properties:
              model: {properties: {categories: {type: array, items: {$ref: "#/components/schemas/Category"}}}}
    Entities:
      description: One entity, or a collection's
      content:
        application/json:
          schema:
            required: [entities]
            properties: {entities: {type: array, items: {$ref: "#/components/schemas/Entity"}}}
    Created:
      description: The new entity's id
      content: {application/json: {schema: {required: [id], properties: {id: {type: string}}}}}

  schemas:
    Texts: {type: object, additionalProperties: {type: string}}

    # Requests

    Request:
      properties:
        kind: {type: string}
        mixins: {type: array, items: {type: string}}
        source: {type: string}
        target: {type: string}
        title: {type: string}
        attributes: {$ref: "#/components/schemas/Attributes"}
        links:
          type: array
          items:
            properties:
              kind: {type: string}
              mixins: {type: array, items: {type: string}}
              rel: {type: string}
              target: {type: string}
              attributes: {$ref: "#/components/schemas/Attributes"}
    Invocation:
      properties:
        action: {type: string}
        attributes: {properties: {method: {type: string}, size: {type: number}}}
    Attributes:
      properties:
        occi:
          properties:
            compute:
              properties:
                architecture: {type: string}
                cores: {type: integer}
                hostname: {type: string}
                memory: {type: number}
                userdata: {type: string}
            credentials: {properties: {ssh: {$ref: "#/components/schemas/Texts"}}}
            storage: {properties: {size: {type: number}}}
            network: {properties: {address: {type: string}, gateway: {type: string}, vlan: {type: integer}}}
            storagelink: {$ref: "#/components/schemas/Texts"}
            networkinterface: {$ref: "#/components/schemas/Texts"}
            securitygroup: {properties: {rules: {type: array, items: {$ref: "#/components/schemas/Rule"}}}}
        org:
          properties:
            openstack:
              properties:
                compute: {$ref: "#/components/schemas/Texts"}
                credentials: {properties: {publickey: {$ref: "#/components/schemas/Texts"}}}
        dragoman:
          properties:
            compute: {properties: {root_size: {type: number}}}
            securitygroup: {$ref: "#/components/schemas/Texts"}
    NoRules:
      properties:
        attributes: {properties: {occi: {properties: {securitygroup: {$ref: "#/components/schemas/Texts"}}}}}
    Rule:
      properties: {type: {type: string}, protocol: {type: string}, port: {type: string}, range: {type: string}}

    # Replies

    Category:
      properties:
        id: {type: string, description: Its type identifier}
        name: {type: string, description: "A mixin's term, or its id if it is the standard's or the term is ambiguous"}
        rel: {type: string, description: The term of what it depends on}
        title: {type: string}
    Entity:
      properties:
        kind: {type: string, description: Its term}
        id: {type: string, description: The last segment of its location}
        unread: {type: string, description: "Its id, if a list tells no more of it"}
        path: {type: string, description: Its location at the peer}
        mixins: {type: array, items: {type: string}}
        attributes: {$ref: "#/components/schemas/Values"}
        rules: {type: array, items: {$ref: "#/components/schemas/Rule"}}
        opaque: {type: boolean, description: Its rules are not a JSON array}
        source: {$ref: "#/components/schemas/End"}
        target: {$ref: "#/components/schemas/End"}
        links:
          type: array
          items:
            properties:
              kind: {type: string}
              id: {type: string}
              attributes: {$ref: "#/components/schemas/Values"}
              target: {$ref: "#/components/schemas/End"}
    End:
      properties: {kind: {type: string}, id: {type: string}}
    Values:
      additionalProperties: {type: string}
      properties:
        occi.compute.cores: {type: number}
        occi.compute.memory: {type: number}
        occi.storage.size: {type: number}
        occi.network.vlan: {type: integer}
        occi.ipreservation.used: {type: boolean}
        dragoman.compute.root_size: {type: number}
