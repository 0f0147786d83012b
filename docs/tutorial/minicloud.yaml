openapi: 3.0.3
info: {title: Minicloud, version: "1"}
servers: [{url: "http://127.0.0.1:8080"}]
security: [{token: []}]

paths:
  /machines:
    get:
      operationId: listMachines
      parameters: [{name: tag, in: query, schema: {type: string}}]
      responses:
        "200":
          description: All machines, or those with the tag
          content:
            application/json:
              schema:
                type: object
                required: [machines]
                properties:
                  machines: {type: array, items: {$ref: "#/components/schemas/Machine"}}
    post:
      operationId: createMachine
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Size"
                - properties: {name: {type: string}, tag: {type: string}}
      responses: {"201": {$ref: "#/components/responses/Machine"}}
  /machines/{id}:
    parameters: &id [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getMachine
      responses: {"200": {$ref: "#/components/responses/Machine"}}
    put:
      operationId: resizeMachine
      summary: Only while it is off
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Size"}}}}
      responses: &done {"204": {description: Done}}
    delete:
      operationId: deleteMachine
      summary: Only while it is off
      responses: *done
  /machines/{id}/start:
    parameters: *id
    post: {operationId: startMachine, responses: *done}
  /machines/{id}/stop:
    parameters: *id
    post: {operationId: stopMachine, responses: *done}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Machine:
      description: One machine
      content: {application/json: {schema: {$ref: "#/components/schemas/Machine"}}}
  schemas:
    Size:
      type: object
      properties:
        cpus: {type: integer, default: 1}
        ram_mb: {type: integer, default: 512}
    Machine:
      allOf:
        - $ref: "#/components/schemas/Size"
        - required: [id, power]
          properties:
            id: {type: string}
            name: {type: string}
            tag: {type: string}
            power: {type: string, enum: ["on", "off", "broken"]}
