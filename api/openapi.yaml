openapi: 3.1.0
info:
  title: Dragoman's own API
  version: "1"
  description: >
    All that a gateway serves under /dragoman/. Clouds' resources are served apart, by OCCI and by
    EC2's API. Every GET also answers HEAD, and a wrong method gets 405 with Allow. A request may
    carry X-Request-Id, and every reply does. Later releases may add members to replies.
servers:
  - url: /
security:
  - bearer: []
  - basic: []
  - token: []
  - certificate: []

paths:
  /dragoman/health:
    get:
      operationId: getHealth
      summary: Says that the process answers
      security: []
      responses:
        "200": {$ref: "#/components/responses/Line"}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/ready:
    get:
      operationId: getReadiness
      summary: Gives 503 while it drains, or cannot read or write its journal
      security: []
      responses:
        "200": {$ref: "#/components/responses/Line"}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/metrics:
    get:
      operationId: getMetrics
      summary: Gives the metrics
      responses:
        "200":
          description: Prometheus's text format
          content:
            text/plain: {schema: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/openapi.yaml:
    get:
      operationId: getDescription
      summary: Gives this document
      security: []
      responses:
        "200":
          description: The document
          content:
            application/yaml: {schema: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/console:
    get:
      operationId: getConsole
      summary: Gives the web console
      security: []
      responses:
        "200":
          description: Its page
          content:
            text/html: {schema: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/console/{file}:
    parameters:
      - {name: file, in: path, required: true, schema: {type: string}}
    get:
      operationId: getConsoleFile
      summary: Gives a file of the web console
      security: []
      responses:
        "200":
          description: The file
          content:
            text/html: {schema: {type: string}}
            text/css: {schema: {type: string}}
            text/javascript: {schema: {type: string}}
            image/svg+xml: {schema: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/:
    get:
      operationId: listRoutes
      summary: Lists what this gateway serves under /dragoman/
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Routes"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/me:
    get:
      operationId: getMe
      summary: Says who the caller is
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Me"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/operations:
    get:
      operationId: listOperations
      summary: Lists the caller's operations, or for an admin all, newest first
      parameters:
        - {name: open, in: query, schema: {type: string, enum: ["true", ""]}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - {name: provider, in: query, schema: {type: string}}
        - {name: user, in: query, schema: {type: string}}
        - {name: before, in: query, schema: {type: string}, description: The last page's next}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operations"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/operations/resume:
    post:
      operationId: resumeRecovery
      summary: Ends --pause-recovery on every gateway (admin)
      responses:
        "202":
          description: Accepted
          content:
            application/json: {schema: {$ref: "#/components/schemas/Recovery"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/operations/{id}:
    parameters:
      - {$ref: "#/components/parameters/id"}
    get:
      operationId: getOperation
      summary: Shows an operation with its steps and calls
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operation"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/operations/{id}/trace:
    parameters:
      - {$ref: "#/components/parameters/id"}
    get:
      operationId: traceOperation
      summary: Gives its history (admin)
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Trace"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/operations/{id}/cancel:
    parameters:
      - {$ref: "#/components/parameters/id"}
    post:
      operationId: cancelOperation
      summary: Fails it, and undoes it (admin)
      responses:
        "202":
          description: Accepted
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operation"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/operations/{id}/retry:
    parameters:
      - {$ref: "#/components/parameters/id"}
    post:
      operationId: retryOperation
      summary: Has it go on now (admin)
      responses:
        "202":
          description: Accepted
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operation"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/operations/{id}/abandon:
    parameters:
      - {$ref: "#/components/parameters/id"}
    post:
      operationId: abandonOperation
      summary: Ends it as it is (admin)
      responses:
        "202":
          description: Accepted
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operation"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/providers:
    get:
      operationId: listProviders
      summary: Lists the caller's providers
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Providers"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/providers/{name}:
    parameters:
      - {$ref: "#/components/parameters/name"}
    get:
      operationId: getProvider
      summary: Says whether a provider is frozen
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Provider"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/providers/{name}/freeze:
    parameters:
      - {$ref: "#/components/parameters/name"}
    post:
      operationId: freezeProvider
      summary: Stops all changing calls to it (admin)
      requestBody:
        content:
          application/json: {schema: {$ref: "#/components/schemas/Freeze"}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Provider"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/providers/{name}/thaw:
    parameters:
      - {$ref: "#/components/parameters/name"}
    post:
      operationId: thawProvider
      summary: Ends a freeze (admin)
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Provider"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/users:
    get:
      operationId: listUsers
      summary: Lists the users (admin)
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Users"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: addUser
      summary: Adds a user, and gives their token (admin)
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/NewUser"}}
      responses:
        "201":
          description: Created
          content:
            application/json: {schema: {$ref: "#/components/schemas/User"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/users/{name}:
    parameters:
      - {$ref: "#/components/parameters/name"}
    get:
      operationId: getUser
      summary: Shows a user (admin)
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/User"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: changeUser
      summary: Changes the rights of an added user (admin)
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Rights"}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/User"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/users/{name}/rotate:
    parameters:
      - {$ref: "#/components/parameters/name"}
    post:
      operationId: rotateToken
      summary: Replaces the token of an added user (admin)
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/User"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/users/{name}/disable:
    parameters:
      - {$ref: "#/components/parameters/name"}
    post:
      operationId: disableUser
      summary: Shuts a user out (admin)
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/User"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/users/{name}/enable:
    parameters:
      - {$ref: "#/components/parameters/name"}
    post:
      operationId: enableUser
      summary: Lets them in again (admin)
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/User"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/owners:
    get:
      operationId: listOwners
      summary: Lists the resources with their owners (admin)
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Ownerships"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/owners/{user}:
    parameters:
      - {$ref: "#/components/parameters/user"}
    get:
      operationId: listOwned
      summary: Lists one user's resources (admin)
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Ownerships"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/owners/{kind}/{id}:
    parameters:
      - {$ref: "#/components/parameters/kind"}
      - {$ref: "#/components/parameters/id"}
    put:
      operationId: setOwner
      summary: Gives a resource to a user, a group or both (admin)
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Owner"}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Ownership"}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: clearOwner
      summary: Leaves it to nobody (admin)
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Ownership"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/offers:
    get:
      operationId: rankOffers
      summary: Ranks the offers for a machine
      parameters:
        - {name: cores, in: query, schema: {type: number}}
        - {name: memory, in: query, schema: {type: number}, description: GiB}
        - {name: gpus, in: query, schema: {type: integer}}
        - {name: architecture, in: query, schema: {type: string}}
        - {name: image, in: query, schema: {type: string}}
        - {name: software, in: query, schema: {type: string}}
        - {name: region, in: query, schema: {type: string}}
        - {name: max_price, in: query, schema: {type: number}, description: For an hour}
        - {name: provider, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Ranking"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/bids:
    post:
      operationId: callForBid
      summary: Answers another gateway's call for proposals
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Call"}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Answer"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/bids/{id}:
    parameters:
      - {$ref: "#/components/parameters/id"}
    delete:
      operationId: rejectBid
      summary: Closes a firm bid
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Nothing"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/reservations:
    get:
      operationId: listReservations
      summary: Lists the open reservations, oldest first
      parameters:
        - name: all
          in: query
          schema: {type: string, enum: ["true", ""]}
          description: Ended ones too
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Reservations"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/reservations/{id}:
    parameters:
      - {$ref: "#/components/parameters/id"}
    get:
      operationId: getReservation
      summary: Shows a reservation
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Reservation"}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: cancelReservation
      summary: Ends it, and releases its machine
      description: From an admin, for one that is `held_up`, it leaves the machine behind.
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Reservation"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/reservations/{id}/extend:
    parameters:
      - {$ref: "#/components/parameters/id"}
    post:
      operationId: extendReservation
      summary: Puts off its end
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Extension"}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Reservation"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/costs:
    get:
      operationId: getCosts
      summary: Says what each running machine costs for an hour
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Costs"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/usage:
    get:
      operationId: getUsage
      summary: Sums hours and cost by month and owner
      parameters:
        - {name: month, in: query, schema: {type: string, pattern: "^[0-9]{4}-[0-9]{2}$"}}
        - {name: user, in: query, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Usage"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/leftovers:
    get:
      operationId: listLeftovers
      summary: Lists unattached volumes and addresses, and snapshots, with their monthly cost
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Leftovers"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/graph:
    get:
      operationId: getGraph
      summary: Gives all that the caller may see and may order
      responses:
        "200":
          description: OK
          content:
            text/turtle: {schema: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/explain:
    post:
      operationId: explainRequest
      summary: Rehearses an OCCI request, and tells its way through the engine (admin)
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Rehearsal"}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Explanation"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/apps:
    get:
      operationId: listApplications
      summary: Lists the applications
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Applications"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: deployApplication
      summary: Deploys an application or a new version of it, or only plans that
      parameters:
        - {name: dry-run, in: query, schema: {type: string, enum: ["true", ""]}}
        - name: format
          in: query
          schema: {type: string, enum: [json, text, dot, tosca]}
          description: Of a dry run's plan
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Bundle"}}
      responses:
        "200":
          description: The plan of a dry run
          content:
            application/json: {schema: {$ref: "#/components/schemas/Plan"}}
            text/plain: {schema: {type: string}}
            text/vnd.graphviz: {schema: {type: string}}
            application/yaml: {schema: {type: string}}
        "202":
          description: Accepted
          content:
            application/json: {schema: {$ref: "#/components/schemas/Application"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/apps/{name}:
    parameters:
      - {$ref: "#/components/parameters/application"}
    get:
      operationId: getApplication
      summary: Shows it with its machines and resources, as its providers do now
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Application"}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteApplication
      summary: Deletes it with all that it has
      parameters:
        - name: abandon
          in: query
          schema: {type: string, enum: ["true", ""]}
          description: Leaves what is at providers that were removed or pointed elsewhere
      responses:
        "202":
          description: Accepted
          content:
            application/json: {schema: {$ref: "#/components/schemas/Application"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/apps/{name}/progress:
    parameters:
      - {$ref: "#/components/parameters/application"}
    get:
      operationId: getProgress
      summary: Shows it without calling a provider
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Application"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/apps/{name}/outputs:
    parameters:
      - {$ref: "#/components/parameters/application"}
    get:
      operationId: getOutputs
      summary: Gives its outputs to its owner
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Outputs"}}
        default: {$ref: "#/components/responses/Error"}
  /dragoman/guests/{application}/{machine}:
    parameters:
      - {name: application, in: path, required: true, description: Its id, schema: {type: string}}
      - {name: machine, in: path, required: true, schema: {type: string}}
    get:
      operationId: getSetup
      summary: Gives a machine's agent its setup, with an ETag unless a change is under way
      security:
        - machine: []
      parameters:
        - {name: If-None-Match, in: header, schema: {type: string}}
      responses:
        "304": {description: It has not changed}
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Setup"}}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: reportSetup
      summary: Hears how applying it went
      security:
        - machine: []
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Report"}}
      responses:
        "204": {description: It is recorded}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: A user's token, or one of Keystone or an OpenID Connect issuer
    basic: {type: http, scheme: basic, description: A name with its password or token}
    token: {type: apiKey, in: header, name: X-Auth-Token}
    certificate: {type: mutualTLS}
    machine: {type: http, scheme: bearer, description: The token in that machine's user data}

  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}}
    user: {name: user, in: path, required: true, schema: {type: string}}
    kind: {name: kind, in: path, required: true, schema: {type: string}}
    application:
      name: name
      in: path
      required: true
      description: The caller's own name for it, or its id
      schema: {type: string}

  responses:
    Line:
      description: A line of text
      content:
        text/plain: {schema: {type: string}}
    Error:
      description: A status from 400 to 504, with its cause in a line of text
      content:
        text/plain: {schema: {type: string}}

  schemas:
    Nothing:
      type: object
      additionalProperties: false
    Unread:
      description: By provider, why it could not be read
      type: object
      additionalProperties: {type: string}
    Role:
      type: string
      enum: [read, write, admin]
    Routes:
      type: object
      additionalProperties: false
      required: [routes]
      properties:
        routes: {type: array, items: {$ref: "#/components/schemas/Route"}}
    Route:
      type: object
      additionalProperties: false
      required: [method, path]
      properties:
        method: {type: string}
        path: {type: string}
    Me:
      type: object
      additionalProperties: false
      required: [name, role, providers, groups]
      properties:
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        providers: {type: array, items: {type: string}}
        groups: {type: array, items: {type: string}}

    Status:
      type: string
      enum: [queued, running, undoing, watching, unsettled, held,
             done, undone, failed, cancelled, abandoned]
    Operations:
      type: object
      additionalProperties: false
      required: [operations, recovery_paused]
      properties:
        operations: {type: array, items: {$ref: "#/components/schemas/Operation"}}
        next: {type: string, description: Is there if the page is full}
        recovery_paused: {type: boolean}
    Recovery:
      type: object
      additionalProperties: false
      required: [recovery_paused]
      properties:
        recovery_paused: {type: boolean}
    Operation:
      description: Only getOperation gives steps and calls
      type: object
      additionalProperties: false
      required: [id, status, open, acknowledged, created, updated]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        open: {type: boolean}
        user: {type: string}
        provider: {type: string}
        request: {type: string, description: The id of the request that began it}
        intent: {type: string, enum: [create, update, replace, action, delete]}
        action: {type: string}
        kind: {type: string}
        entity: {type: string, description: Its path}
        acknowledged: {type: boolean, description: Whether its client has been answered}
        created: {type: string, format: date-time}
        updated: {type: string, format: date-time}
        outcome: {$ref: "#/components/schemas/Status"}
        failure: {type: string}
        unsettled: {type: string, description: What its undo has left}
        held_up: {type: string, description: Why it is not moving}
        next_round: {type: string, format: date-time}
        watching_until: {type: string, format: date-time}
        steps: {type: array, items: {$ref: "#/components/schemas/Step"}}
        calls: {type: array, items: {type: string}}
    StepState:
      type: string
      enum: [sending, waiting, accepted, uncertain, refused, unsent, done, failed]
    Step:
      type: object
      additionalProperties: false
      required: [action]
      properties:
        action: {type: string}
        state: {$ref: "#/components/schemas/StepState"}
        error: {type: string}
    Trace:
      type: object
      additionalProperties: false
      required: [id, trace]
      properties:
        id: {type: string}
        gateway: {type: string}
        trace: {type: array, items: {$ref: "#/components/schemas/Deed"}}
    Deed:
      description: It has one of call, until and remark
      type: object
      additionalProperties: false
      properties:
        at: {type: string, format: date-time}
        call: {type: string}
        until: {type: string}
        remark: {type: string}
        milliseconds: {type: number}
        action: {type: string}
        state: {$ref: "#/components/schemas/StepState"}
        error: {type: string}
    Providers:
      type: object
      additionalProperties: false
      required: [providers]
      properties:
        providers: {type: array, items: {$ref: "#/components/schemas/Provider"}}
    Provider:
      type: object
      additionalProperties: false
      required: [name, frozen]
      properties:
        name: {type: string}
        frozen: {type: boolean}
        by: {type: string}
        reason: {type: string}
    Freeze:
      type: object
      additionalProperties: false
      properties:
        reason: {type: string, maxLength: 200}

    Users:
      type: object
      additionalProperties: false
      required: [users]
      properties:
        users: {type: array, items: {$ref: "#/components/schemas/User"}}
    User:
      type: object
      additionalProperties: false
      required: [name, source, disabled]
      properties:
        name: {type: string}
        source: {type: string, description: "file, state, or an outside source"}
        disabled: {type: boolean}
        role: {$ref: "#/components/schemas/Role"}
        providers: {type: array, items: {type: string}}
        groups: {type: array, items: {type: string}}
        credentials: {type: array, items: {type: string, enum: [token, password, certificate]}}
        token: {type: string, description: A new one. It is never shown again.}
        url: {type: string}
    NewUser:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        providers: {type: array, items: {type: string}}
        groups: {type: array, items: {type: string}}
        certificate: {type: [string, "null"], description: A subject}
    Rights:
      type: object
      additionalProperties: false
      properties:
        role: {$ref: "#/components/schemas/Role"}
        providers: {type: array, items: {type: string}}
        groups: {type: array, items: {type: string}}
        certificate: {type: [string, "null"], description: A subject}
    Ownerships:
      type: object
      additionalProperties: false
      required: [resources, unread]
      properties:
        resources: {type: array, items: {$ref: "#/components/schemas/Ownership"}}
        unread: {$ref: "#/components/schemas/Unread"}
    Ownership:
      type: object
      additionalProperties: false
      required: [path, user, group]
      properties:
        path: {type: string}
        user: {type: [string, "null"]}
        group: {type: [string, "null"]}
    Owner:
      type: object
      additionalProperties: false
      properties:
        user: {type: [string, "null"]}
        group: {type: [string, "null"]}

    Ranking:
      type: object
      additionalProperties: false
      required: [ranked, rejected]
      properties:
        ranked: {type: array, items: {$ref: "#/components/schemas/Offer"}}
        rejected: {type: array, items: {$ref: "#/components/schemas/Offer"}}
    Offer:
      type: object
      additionalProperties: false
      required: [provider, size, cores, memory, gpus, architecture, region, price, currency, billed,
                 reason]
      properties:
        provider: {type: string}
        size: {type: [string, "null"]}
        cores: {type: [number, "null"]}
        memory: {type: [number, "null"], description: GiB}
        gpus: {type: [number, "null"]}
        architecture: {type: [string, "null"]}
        region: {type: [string, "null"]}
        price: {type: [number, "null"], description: For an hour}
        currency: {type: [string, "null"]}
        billed: {type: boolean}
        reason: {type: [string, "null"]}
    Call:
      type: object
      additionalProperties: false
      required: [call, firm, within]
      properties:
        call: {type: string, pattern: "^[0-9a-f]{32}$"}
        firm: {type: boolean}
        within: {type: number, exclusiveMinimum: 0, description: Seconds}
        mixins: {type: array, items: {type: string}}
        attributes: {type: object, additionalProperties: {type: string}}
    Answer:
      oneOf:
        - {$ref: "#/components/schemas/Bid"}
        - {$ref: "#/components/schemas/Refusal"}
    Bid:
      description: A firm one has id and expires_in
      type: object
      additionalProperties: false
      required: [cores, memory, gpus, billed]
      properties:
        size: {type: string}
        cores: {type: number}
        memory: {type: number}
        gpus: {type: number}
        architecture: {type: string}
        region: {type: string}
        price: {type: number}
        currency: {type: string}
        billed: {type: boolean}
        id: {type: string}
        expires_in: {type: number}
    Refusal:
      type: object
      additionalProperties: false
      required: [declined, reason]
      properties:
        declined: {type: string, enum: [unfit, policy, missing, quota, unavailable]}
        reason: {type: string}
    Reservations:
      type: object
      additionalProperties: false
      required: [reservations]
      properties:
        reservations: {type: array, items: {$ref: "#/components/schemas/Reservation"}}
    Reservation:
      type: object
      additionalProperties: false
      required: [id, state, reason, user, title, provider, machine, duration, priority, preemptible,
                 group, reuse, webhook, held_up, start, end, earliest, deadline, created, ended]
      properties:
        id: {type: string}
        state:
          type: string
          enum: [waiting, starting, active, idle, releasing, ended, cancelled, displaced, preempted,
            failed]
        reason: {type: [string, "null"]}
        user: {type: string}
        title: {type: [string, "null"]}
        provider: {type: [string, "null"]}
        machine: {type: [string, "null"]}
        duration: {type: [integer, "null"], description: Seconds}
        priority: {type: integer}
        preemptible: {type: boolean}
        group: {type: [string, "null"]}
        reuse: {type: boolean}
        webhook: {type: [string, "null"]}
        held_up: {type: [string, "null"], description: Why its machine cannot be released}
        start: {type: [string, "null"], format: date-time}
        end: {type: [string, "null"], format: date-time}
        earliest: {type: [string, "null"], format: date-time}
        deadline: {type: [string, "null"], format: date-time}
        created: {type: string, format: date-time}
        ended: {type: [string, "null"], format: date-time}
    Extension:
      type: object
      additionalProperties: false
      required: [seconds]
      properties:
        seconds: {type: integer, minimum: 1, maximum: 1000000000}
    Costs:
      type: object
      additionalProperties: false
      required: [machines, unread]
      properties:
        machines: {type: array, items: {$ref: "#/components/schemas/Cost"}}
        unread: {$ref: "#/components/schemas/Unread"}
    Cost:
      type: object
      additionalProperties: false
      required: [path, user, group, cost, currency]
      properties:
        path: {type: string}
        user: {type: [string, "null"]}
        group: {type: [string, "null"]}
        cost: {type: [number, "null"]}
        currency: {type: [string, "null"]}
    Usage:
      type: object
      additionalProperties: false
      required: [usage, unread]
      properties:
        usage: {type: array, items: {$ref: "#/components/schemas/Expense"}}
        unread: {$ref: "#/components/schemas/Unread"}
    Expense:
      type: object
      additionalProperties: false
      required: [month, hours, user, group, cost, currency]
      properties:
        month: {type: string}
        hours: {type: number}
        user: {type: [string, "null"]}
        group: {type: [string, "null"]}
        cost: {type: [number, "null"]}
        currency: {type: [string, "null"]}
    Leftovers:
      type: object
      additionalProperties: false
      required: [leftovers, unread]
      properties:
        leftovers: {type: array, items: {$ref: "#/components/schemas/Leftover"}}
        unread: {$ref: "#/components/schemas/Unread"}
    Leftover:
      type: object
      additionalProperties: false
      required: [path, title, size, user, group, cost, currency]
      properties:
        path: {type: string}
        title: {type: [string, "null"]}
        size: {type: [number, "null"], description: GiB}
        user: {type: [string, "null"]}
        group: {type: [string, "null"]}
        cost: {type: [number, "null"]}
        currency: {type: [string, "null"]}

    Rehearsal:
      type: object
      additionalProperties: false
      required: [request]
      properties:
        request: {type: string, description: An HTTP request as it would travel}
    Explanation:
      type: object
      additionalProperties: false
      required: [sections, omitted, status, answer]
      properties:
        sections: {type: array, items: {$ref: "#/components/schemas/Section"}}
        omitted: {type: integer}
        status: {type: integer}
        answer: {type: [string, "null"]}
    Section:
      type: object
      additionalProperties: false
      required: [topic, provider, remarks]
      properties:
        topic: {type: string, enum: [call, observed, up, not_up, asked, down, not_down, goal]}
        provider: {type: string}
        remarks: {type: array, items: {$ref: "#/components/schemas/Remark"}}
    Remark:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        text: {type: string}
        rule: {type: string}
        place: {type: string}
        from: {type: array, items: {type: string}}

    Bundle:
      type: object
      additionalProperties: false
      required: [entry, files]
      properties:
        name: {type: string}
        entry: {type: string, description: The file to start from}
        files: {type: object, additionalProperties: {$ref: "#/components/schemas/File"}}
        inputs: {type: object, additionalProperties: {type: string}}
        offers: {type: array, items: {type: string}, description: Names of files}
    File:
      oneOf:
        - {type: string}
        - {$ref: "#/components/schemas/Bytes"}
    Bytes:
      type: object
      additionalProperties: false
      required: [base64]
      properties:
        base64: {type: string}
    Applications:
      type: object
      additionalProperties: false
      required: [applications]
      properties:
        applications: {type: array, items: {$ref: "#/components/schemas/Application"}}
    Application:
      description: A list lacks supervision. Only getApplication gives monthly and what follows it.
      type: object
      additionalProperties: false
      required: [name, id, user, group, state, at_rest, version, change, settled_change,
                 machine_count, reason, failure, created, updated, progress]
      properties:
        name: {type: string}
        id: {type: string}
        user: {type: [string, "null"]}
        group: {type: [string, "null"]}
        state: {type: string, enum: [deploying, tidying, deployed, undoing, failed, deleting]}
        at_rest: {type: boolean}
        version: {type: integer}
        change: {type: integer}
        settled_change: {type: integer}
        machine_count: {type: integer}
        reason: {type: [string, "null"]}
        failure: {type: [string, "null"]}
        created: {type: string, format: date-time}
        updated: {type: string, format: date-time}
        progress: {$ref: "#/components/schemas/Progress"}
        warnings: {type: array, items: {type: string}, description: Of a change that is accepted}
        supervision: {$ref: "#/components/schemas/Supervision"}
        monthly: {type: [number, "null"]}
        currency: {type: [string, "null"]}
        machines: {type: array, items: {$ref: "#/components/schemas/Asset"}}
        resources: {type: array, items: {$ref: "#/components/schemas/Asset"}}
        unread: {$ref: "#/components/schemas/Unread"}
    Progress:
      type: object
      additionalProperties: false
      required: [change, done, steps, held_up, events]
      properties:
        change: {type: integer}
        done: {type: integer}
        steps: {type: integer}
        held_up: {type: [string, "null"]}
        events: {type: array, items: {$ref: "#/components/schemas/ProgressEvent"}}
    ProgressEvent:
      type: object
      additionalProperties: false
      required: [number, text]
      properties:
        number: {type: integer}
        text: {type: string}
    Supervision:
      type: object
      additionalProperties: false
      required: [looked_at, metrics, setups, waits, events]
      properties:
        looked_at: {type: [number, "null"], description: Unix time}
        metrics: {type: array, items: {$ref: "#/components/schemas/Reading"}}
        setups: {type: array, items: {$ref: "#/components/schemas/SetupState"}}
        waits: {type: array, items: {$ref: "#/components/schemas/Wait"}}
        events: {type: array, items: {$ref: "#/components/schemas/SupervisionEvent"}}
    Reading:
      type: object
      additionalProperties: false
      required: [metric, value, sized_for, problem]
      properties:
        metric: {type: string}
        value: {type: [number, "null"]}
        sized_for: {type: number}
        problem: {type: [string, "null"]}
    SetupState:
      type: object
      additionalProperties: false
      required: [machine, setup, failure]
      properties:
        machine: {type: string}
        setup: {type: string, enum: [applied, failed]}
        failure: {type: [string, "null"]}
    Wait:
      type: object
      additionalProperties: false
      required: [next, not_before]
      properties:
        next: {type: string, enum: [scaling, repair]}
        not_before: {type: string, format: date-time}
    SupervisionEvent:
      type: object
      additionalProperties: false
      required: [at, what, why]
      properties:
        at: {type: string, format: date-time}
        what: {type: string}
        why: {type: [string, "null"]}
    Asset:
      description: A machine also has the last three
      type: object
      additionalProperties: false
      required: [kind, name, provider, state, location, address, doing]
      properties:
        kind: {type: string}
        name: {type: string}
        provider: {type: string}
        state: {type: [string, "null"]}
        location: {type: [string, "null"]}
        address: {type: [string, "null"]}
        doing: {type: [string, "null"]}
        size: {type: [string, "null"]}
        public_address: {type: [string, "null"]}
        components: {type: array, items: {type: string}}
    Outputs:
      type: object
      additionalProperties: false
      required: [outputs]
      properties:
        outputs: {type: object, additionalProperties: {type: [string, "null"]}}

    Plan:
      type: object
      additionalProperties: false
      required: [name, application, placement, steps, obstacles, warnings, unread]
      properties:
        name: {type: string}
        application: {$ref: "#/components/schemas/Model"}
        placement: {$ref: "#/components/schemas/Placement"}
        steps: {type: array, items: {$ref: "#/components/schemas/PlanStep"}}
        obstacles: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
        unread: {$ref: "#/components/schemas/Unread"}
    PlanStep:
      type: object
      additionalProperties: false
      required: [action, text, provider, after, last]
      properties:
        action: {type: string}
        text: {type: string}
        provider: {type: string}
        after: {type: array, items: {type: integer}, description: Positions from 0}
        last: {type: boolean}
        rules: {type: array, items: {type: string}}
    Model:
      type: object
      additionalProperties: false
      required: [name, components, links, groups, metrics, quality_rules, offers, lacks]
      properties:
        name: {type: string}
        components: {type: array, items: {$ref: "#/components/schemas/Component"}}
        links: {type: array, items: {$ref: "#/components/schemas/Link"}}
        groups: {$ref: "#/components/schemas/Groups"}
        metrics: {type: object, additionalProperties: {type: number}}
        quality_rules: {type: array, items: {$ref: "#/components/schemas/QualityRule"}}
        offers: {type: integer}
        lacks: {type: array, items: {type: string}}
        caveats: {type: array, items: {type: string}}
    Component:
      type: object
      additionalProperties: false
      required: [name, class, instances, asked, min_instances, max_instances, needs]
      properties:
        name: {type: string}
        class: {type: string}
        instances: {type: integer}
        asked: {type: number}
        min_instances: {type: integer}
        max_instances: {type: integer}
        needs: {$ref: "#/components/schemas/Needs"}
    Needs:
      type: object
      additionalProperties: false
      required: [cores, memory, disk, gpus]
      properties:
        cores: {type: number}
        memory: {type: number}
        disk: {type: number}
        gpus: {type: number}
        load: {type: number}
    Link:
      type: object
      additionalProperties: false
      required: [name, from, to, channel, reach, static, bandwidth, latency]
      properties:
        name: {type: string}
        from: {type: string}
        to: {type: string}
        channel: {type: string, enum: [network, disk, memory]}
        reach: {type: string, enum: [wide area, local area, localhost]}
        static: {type: boolean}
        bandwidth: {type: number}
        latency: {type: number}
    Groups:
      type: object
      additionalProperties: false
      required: [same_vm, same_location, shared_disk]
      properties:
        same_vm: {type: array, items: {$ref: "#/components/schemas/Group"}}
        same_location: {type: array, items: {$ref: "#/components/schemas/Group"}}
        shared_disk: {type: array, items: {$ref: "#/components/schemas/Group"}}
    Group:
      type: object
      additionalProperties: false
      required: [members]
      properties:
        members: {type: array, items: {type: string}}
        machines: {type: integer}
        needs: {$ref: "#/components/schemas/Needs"}
        mount: {type: string}
        size: {type: number}
    QualityRule:
      type: object
      additionalProperties: false
      required: [owner, property, formula, value]
      properties:
        owner: {type: string}
        property: {type: string}
        formula: {type: string}
        value: {type: number}
    Placement:
      type: object
      additionalProperties: false
      required: [conflict, minimal, machines, disks, currency, estimate, bound, optimal, moves,
                 unmet, alternatives, thresholds, notes]
      properties:
        conflict: {type: array, items: {type: string}}
        minimal: {type: boolean}
        machines: {type: array, items: {$ref: "#/components/schemas/Machine"}}
        disks: {type: array, items: {$ref: "#/components/schemas/Disk"}}
        currency: {type: string}
        estimate: {$ref: "#/components/schemas/Estimate"}
        bound: {type: number}
        optimal: {type: boolean}
        moves: {type: integer}
        unmet: {type: array, items: {type: string}}
        alternatives: {type: array, items: {$ref: "#/components/schemas/Alternative"}}
        thresholds: {type: array, items: {$ref: "#/components/schemas/Threshold"}}
        notes: {type: array, items: {type: string}}
    Machine:
      type: object
      additionalProperties: false
      required: [name, provider, region, size, offer, image, architecture, cores, memory, gpus,
                 disk, monthly, availability, performance, platform, deployable, needs, instances]
      properties:
        name: {type: string}
        provider: {type: [string, "null"]}
        region: {type: [string, "null"]}
        size: {type: [string, "null"]}
        offer: {type: [string, "null"]}
        image: {type: [string, "null"]}
        architecture: {type: [string, "null"]}
        cores: {type: number}
        memory: {type: number}
        gpus: {type: number}
        disk: {type: [number, "null"]}
        monthly: {type: [number, "null"]}
        availability: {type: number}
        performance: {type: number}
        platform: {type: boolean}
        deployable: {type: boolean}
        needs: {$ref: "#/components/schemas/Needs"}
        instances: {type: array, items: {$ref: "#/components/schemas/Instance"}}
    Instance:
      type: object
      additionalProperties: false
      required: [component, number]
      properties:
        component: {type: [string, "null"]}
        number: {type: integer}
    Disk:
      type: object
      additionalProperties: false
      required: [name, provider, size, monthly, shared, mount, owner, volume, components, machines]
      properties:
        name: {type: string}
        provider: {type: [string, "null"]}
        size: {type: number}
        monthly: {type: [number, "null"]}
        shared: {type: boolean}
        mount: {type: [string, "null"]}
        owner: {$ref: "#/components/schemas/Instance"}
        volume: {type: [string, "null"]}
        components: {type: array, items: {type: string}}
        machines: {type: array, items: {type: string}}
    Estimate:
      type: object
      additionalProperties: false
      required: [monthly, unpriced, response_time, availability]
      properties:
        monthly: {type: number}
        addresses: {type: number}
        unpriced: {type: integer}
        response_time: {type: number}
        availability: {type: number}
    Alternative:
      type: object
      additionalProperties: false
      required: [title, machines, estimate]
      properties:
        title: {type: string}
        machines: {type: integer}
        estimate: {$ref: "#/components/schemas/Estimate"}
    Threshold:
      type: object
      additionalProperties: false
      required: [component, instances, out_above, in_below]
      properties:
        component: {type: string}
        instances: {type: integer}
        out_above: {type: [number, "null"]}
        in_below: {type: number}

    Setup:
      type: object
      additionalProperties: false
      required: [volumes, files, components, manifest, services]
      properties:
        volumes: {type: array, items: {$ref: "#/components/schemas/Volume"}}
        files: {type: object, additionalProperties: {$ref: "#/components/schemas/Artifact"}}
        components: {type: array, items: {$ref: "#/components/schemas/Tenant"}}
        manifest: {type: string, description: For Puppet}
        services: {type: array, items: {type: string}}
    Volume:
      description: One on another machine has only at and server
      type: object
      additionalProperties: false
      required: [at]
      properties:
        at: {type: string}
        server: {type: string}
        id: {type: [string, "null"]}
        device: {type: [string, "null"]}
        fresh: {type: boolean}
        clients: {type: array, items: {type: string}}
    Artifact:
      type: object
      additionalProperties: false
      properties:
        url: {type: string}
        bytes: {type: string, description: In base64}
    Tenant:
      type: object
      additionalProperties: false
      required: [name, index, scripts]
      properties:
        name: {type: string}
        index: {type: integer}
        scripts: {type: array, items: {$ref: "#/components/schemas/Script"}}
    Script:
      type: object
      additionalProperties: false
      required: [stage, name, body, inputs]
      properties:
        stage: {type: string, enum: [create, configure, start, started, stop]}
        name: {type: [string, "null"]}
        body: {type: string}
        inputs: {type: object, additionalProperties: {type: string}}
    Report:
      type: object
      additionalProperties: false
      required: [failure]
      properties:
        failure: {type: [string, "null"]}
