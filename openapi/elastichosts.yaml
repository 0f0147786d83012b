# The operations and keys of the ElasticHosts API that Dragoman uses.
openapi: 3.0.3
info: {title: ElasticHosts, version: "1"}

paths:
  /servers/info:
    get: {operationId: list_servers, responses: {"200": {$ref: "#/components/responses/Servers"}}}
  /servers/create:
    post:
      operationId: create_server
      requestBody: {$ref: "#/components/requestBodies/Server"}
      responses: {"200": {$ref: "#/components/responses/Server"}}
  /servers/{id}/info:
    parameters: &id [{name: id, in: path, required: true, schema: {type: string}}]
    get: {operationId: get_server, responses: {"200": {$ref: "#/components/responses/Server"}}}
  /servers/{id}/set:
    parameters: *id
    post:
      operationId: set_server
      requestBody: {$ref: "#/components/requestBodies/Server"}
      responses: {"200": {description: Done}}
  /servers/{id}/start:
    parameters: *id
    post: {operationId: start_server, responses: &done {"204": {description: Done}}}
  /servers/{id}/shutdown:
    parameters: *id
    post: {operationId: shutdown_server, responses: *done}
  /servers/{id}/stop:
    parameters: *id
    post: {operationId: stop_server, responses: *done}
  /servers/{id}/reset:
    parameters: *id
    post: {operationId: reset_server, responses: *done}
  /servers/{id}/destroy:
    parameters: *id
    post: {operationId: destroy_server, responses: *done}

  /drives/info:
    get: {operationId: list_drives, responses: {"200": {$ref: "#/components/responses/Drives"}}}
  /drives/info/standard:
    get: {operationId: list_standard_drives, responses: {"200": {$ref: "#/components/responses/Drives"}}}
  /drives/create:
    post:
      operationId: create_drive
      requestBody: {$ref: "#/components/requestBodies/Drive"}
      responses: {"200": {$ref: "#/components/responses/Drive"}}
  /drives/{id}/info:
    parameters: *id
    get: {operationId: get_drive, responses: {"200": {$ref: "#/components/responses/Drive"}}}
  /drives/{id}/set:
    parameters: *id
    post:
      operationId: set_drive
      requestBody: {$ref: "#/components/requestBodies/Drive"}
      responses: {"200": {description: Done}}
  /drives/{id}/image/{source}:
    parameters: &pair
      - {name: id, in: path, required: true, schema: {type: string}}
      - {name: source, in: path, required: true, schema: {type: string}}
    post: {operationId: copy_image, responses: *done}
  /drives/{id}/image/{source}/gunzip:
    parameters: *pair
    post: {operationId: unpack_image, responses: *done}
  /drives/{id}/destroy:
    parameters: *id
    post: {operationId: destroy_drive, responses: *done}

  /resources/vlan/info:
    get: {operationId: list_vlans, responses: {"200": {$ref: "#/components/responses/Vlans"}}}
  /resources/vlan/create:
    post:
      operationId: create_vlan
      requestBody: {content: {text/plain: {schema: {type: object, properties: {name: {type: string}}}}}}
      responses: {"200": {$ref: "#/components/responses/Vlan"}}
  /resources/vlan/{id}/info:
    parameters: *id
    get: {operationId: get_vlan, responses: {"200": {$ref: "#/components/responses/Vlan"}}}
  /resources/vlan/{id}/destroy:
    parameters: *id
    post: {operationId: destroy_vlan, responses: *done}

components:
  requestBodies:
    Server: {content: {text/plain: {schema: {$ref: "#/components/schemas/ServerKeys"}}}}
    Drive: {content: {text/plain: {schema: {$ref: "#/components/schemas/DriveKeys"}}}}

  responses:
    Server: {description: One, content: {text/plain: {schema: &server {$ref: "#/components/schemas/Server"}}}}
    Servers: {description: All, content: {text/plain: {schema: {type: array, items: *server}}}}
    Drive: {description: One, content: {text/plain: {schema: &drive {$ref: "#/components/schemas/Drive"}}}}
    Drives: {description: All, content: {text/plain: {schema: {type: array, items: *drive}}}}
    Vlan: {description: One, content: {text/plain: {schema: &vlan {$ref: "#/components/schemas/Vlan"}}}}
    Vlans: {description: All, content: {text/plain: {schema: {type: array, items: *vlan}}}}

  schemas:
    ServerKeys:
      type: object
      properties:
        name: &text {type: string}
        cpu: {type: integer, description: "MHz, of all cores together"}
        smp: {type: string, description: "The number of cores, or auto"}
        mem: {type: integer, description: MiB}
        persistent: {type: boolean, description: "Without it, a server that stops is destroyed"}
        boot: *text
        nic:0:model: *text
        nic:0:dhcp: *text
        nic:0:dhcp:ip: {type: array, items: *text}
        nic:1:model: *text
        nic:1:vlan: *text
        user:dragoman_stamp: *text
        user:dragoman_image: *text
        user:dragoman_root: *text
      additionalProperties: {type: string, description: "The drive in a slot, such as ide:0:0"}
    Server:
      allOf:
        - $ref: "#/components/schemas/ServerKeys"
        - type: object
          required: [server, status]
          properties:
            server: *text
            status: {type: string, enum: [active, stopped, paused, dumped, dead]}

    DriveKeys:
      type: object
      properties:
        name: *text
        size: {type: integer, description: Bytes}
        user:dragoman_stamp: *text
        user:dragoman_part: *text
    Drive:
      allOf:
        - $ref: "#/components/schemas/DriveKeys"
        - type: object
          required: [drive]
          properties:
            drive: *text
            status: {type: string, enum: [active, inactive]}
            imaging: {type: string, description: Present while an image is being copied onto it}
            write:bytes: {type: integer}
            media: {type: string, description: "Of a standard drive: disk or cdrom"}
            format: {type: string, description: "Of a standard drive: gzip, if it is packed"}
            rawsize: {type: integer, description: "Of a standard drive: its bytes when unpacked"}

    Vlan: {type: object, required: [resource], properties: {resource: *text, name: *text}}
