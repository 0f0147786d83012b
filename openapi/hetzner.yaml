# The operations and fields of the Hetzner Cloud API that Dragoman uses, under the names that Hetzner gives them.
openapi: 3.0.3
info: {title: Hetzner Cloud, version: "1"}
servers: [{url: "https://api.hetzner.cloud/v1"}]

paths:
  /actions:
    get:
      operationId: get_actions
      parameters: [{name: id, in: query, schema: {type: array, items: {type: integer}}}]
      responses: {"200": {$ref: "#/components/responses/Actions"}}

  /servers:
    get:
      operationId: list_servers
      parameters:
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/per_page"
        - $ref: "#/components/parameters/label_selector"
      responses: {"200": {$ref: "#/components/responses/Servers"}}
    post:
      operationId: create_server
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewServer"}}}}
      responses: {"201": {$ref: "#/components/responses/StartedServer"}}
  /servers/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: get_server
      responses: {"200": {$ref: "#/components/responses/Server"}}
    put:
      operationId: update_server
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Renaming"}}}}
      responses: {"200": {description: Accepted}}
    delete:
      operationId: delete_server
      responses: {"200": {$ref: "#/components/responses/Action"}}
  /servers/{id}/actions/poweron:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: poweron_server
      responses: {"201": {$ref: "#/components/responses/Action"}}
  /servers/{id}/actions/shutdown:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: shutdown_server
      responses: {"201": {$ref: "#/components/responses/Action"}}
  /servers/{id}/actions/poweroff:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: poweroff_server
      responses: {"201": {$ref: "#/components/responses/Action"}}
  /servers/{id}/actions/reboot:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: reboot_server
      responses: {"201": {$ref: "#/components/responses/Action"}}
  /servers/{id}/actions/reset:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: reset_server
      responses: {"201": {$ref: "#/components/responses/Action"}}
  /servers/{id}/actions/change_type:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: change_server_type
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/TypeChange"}}}}
      responses: {"201": {$ref: "#/components/responses/Action"}}
  /servers/{id}/actions/create_image:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: create_server_image
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewImage"}}}}
      responses: {"201": {$ref: "#/components/responses/StartedImage"}}
  /servers/{id}/actions/attach_to_network:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: attach_server_to_network
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewPort"}}}}
      responses: {"201": {$ref: "#/components/responses/Action"}}
  /servers/{id}/actions/detach_from_network:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: detach_server_from_network
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/OldPort"}}}}
      responses: {"201": {$ref: "#/components/responses/Action"}}

  /ssh_keys:
    get:
      operationId: list_ssh_keys
      parameters:
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/per_page"
        - $ref: "#/components/parameters/label_selector"
      responses: {"200": {$ref: "#/components/responses/Keys"}}
    post:
      operationId: create_ssh_key
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewKey"}}}}
      responses: {"201": {$ref: "#/components/responses/Key"}}
  /ssh_keys/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: get_ssh_key
      responses: {"200": {$ref: "#/components/responses/Key"}}
    delete:
      operationId: delete_ssh_key
      responses: {"204": {description: Accepted}}

  /images:
    get:
      operationId: list_images
      parameters:
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/per_page"
        - $ref: "#/components/parameters/label_selector"
        - {name: type, in: query, schema: {type: array, items: {type: string}}}
        - {name: status, in: query, schema: {type: array, items: {type: string}}}
      responses: {"200": {$ref: "#/components/responses/Images"}}
  /images/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: get_image
      responses: {"200": {$ref: "#/components/responses/Image"}}
    put:
      operationId: update_image
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Redescription"}}}}
      responses: {"200": {description: Accepted}}
    delete:
      operationId: delete_image
      responses: {"204": {description: Accepted}}

  /volumes:
    get:
      operationId: list_volumes
      parameters:
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/per_page"
        - $ref: "#/components/parameters/label_selector"
      responses: {"200": {$ref: "#/components/responses/Volumes"}}
    post:
      operationId: create_volume
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewVolume"}}}}
      responses: {"201": {$ref: "#/components/responses/StartedVolume"}}
  /volumes/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: get_volume
      responses: {"200": {$ref: "#/components/responses/Volume"}}
    delete:
      operationId: delete_volume
      responses: {"204": {description: Accepted}}
  /volumes/{id}/actions/attach:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: attach_volume
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewAttachment"}}}}
      responses: {"201": {$ref: "#/components/responses/Action"}}
  /volumes/{id}/actions/detach:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: detach_volume
      responses: {"201": {$ref: "#/components/responses/Action"}}
  /volumes/{id}/actions/resize:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: resize_volume
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewSize"}}}}
      responses: {"201": {$ref: "#/components/responses/Action"}}

  /networks:
    get:
      operationId: list_networks
      parameters:
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/per_page"
        - $ref: "#/components/parameters/label_selector"
      responses: {"200": {$ref: "#/components/responses/Networks"}}
    post:
      operationId: create_network
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewNetwork"}}}}
      responses: {"201": {$ref: "#/components/responses/Network"}}
  /networks/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: get_network
      responses: {"200": {$ref: "#/components/responses/Network"}}
    delete:
      operationId: delete_network
      responses: {"204": {description: Accepted}}

  /primary_ips:
    get:
      operationId: list_primary_ips
      parameters:
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/per_page"
        - $ref: "#/components/parameters/label_selector"
        - {name: ip, in: query, schema: {type: string}}
      responses: {"200": {$ref: "#/components/responses/Addresses"}}
    post:
      operationId: create_primary_ip
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewAddress"}}}}
      responses: {"201": {$ref: "#/components/responses/Address"}}
  /primary_ips/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: get_primary_ip
      responses: {"200": {$ref: "#/components/responses/Address"}}
    delete:
      operationId: delete_primary_ip
      responses: {"204": {description: Accepted}}
  /primary_ips/{id}/actions/assign:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: assign_primary_ip
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewAssignment"}}}}
      responses: {"201": {$ref: "#/components/responses/Action"}}
  /primary_ips/{id}/actions/unassign:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: unassign_primary_ip
      responses: {"201": {$ref: "#/components/responses/Action"}}

  /firewalls:
    get:
      operationId: list_firewalls
      parameters:
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/per_page"
        - $ref: "#/components/parameters/label_selector"
      responses: {"200": {$ref: "#/components/responses/Firewalls"}}
    post:
      operationId: create_firewall
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewFirewall"}}}}
      responses: {"201": {$ref: "#/components/responses/Firewall"}}
  /firewalls/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: get_firewall
      responses: {"200": {$ref: "#/components/responses/Firewall"}}
    delete:
      operationId: delete_firewall
      responses: {"204": {description: Accepted}}
  /firewalls/{id}/actions/set_rules:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: set_firewall_rules
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewRules"}}}}
      responses: {"201": {$ref: "#/components/responses/Actions"}}
  /firewalls/{id}/actions/apply_to_resources:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: apply_firewall_to_resources
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewTargets"}}}}
      responses: {"201": {$ref: "#/components/responses/Actions"}}
  /firewalls/{id}/actions/remove_from_resources:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: remove_firewall_from_resources
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/OldTargets"}}}}
      responses: {"201": {$ref: "#/components/responses/Actions"}}

  /server_types:
    get:
      operationId: list_server_types
      parameters:
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/per_page"
      responses: {"200": {$ref: "#/components/responses/Types"}}
  /locations:
    get:
      operationId: list_locations
      parameters:
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/per_page"
      responses: {"200": {$ref: "#/components/responses/Locations"}}
  /pricing:
    get:
      operationId: get_pricing
      responses: {"200": {$ref: "#/components/responses/Pricing"}}

components:
  parameters:
    id: {name: id, in: path, required: true, schema: {type: integer}}
    page: {name: page, in: query, schema: {type: integer}}
    per_page: {name: per_page, in: query, schema: {type: integer}}
    label_selector: {name: label_selector, in: query, schema: {type: string}}

  responses:
    Server:
      description: One
      content:
        application/json:
          schema:
            required: [server]
            properties:
              server: {$ref: "#/components/schemas/Server"}
    Servers:
      description: A page
      content:
        application/json:
          schema:
            required: [servers, meta]
            properties:
              servers: {type: array, items: {$ref: "#/components/schemas/Server"}}
              meta: {$ref: "#/components/schemas/Meta"}
    Key:
      description: One
      content:
        application/json:
          schema:
            required: [ssh_key]
            properties:
              ssh_key: {$ref: "#/components/schemas/Key"}
    Keys:
      description: A page
      content:
        application/json:
          schema:
            required: [ssh_keys, meta]
            properties:
              ssh_keys: {type: array, items: {$ref: "#/components/schemas/Key"}}
              meta: {$ref: "#/components/schemas/Meta"}
    Image:
      description: One
      content:
        application/json:
          schema:
            required: [image]
            properties:
              image: {$ref: "#/components/schemas/Image"}
    Images:
      description: A page
      content:
        application/json:
          schema:
            required: [images, meta]
            properties:
              images: {type: array, items: {$ref: "#/components/schemas/Image"}}
              meta: {$ref: "#/components/schemas/Meta"}
    Volume:
      description: One
      content:
        application/json:
          schema:
            required: [volume]
            properties:
              volume: {$ref: "#/components/schemas/Volume"}
    Volumes:
      description: A page
      content:
        application/json:
          schema:
            required: [volumes, meta]
            properties:
              volumes: {type: array, items: {$ref: "#/components/schemas/Volume"}}
              meta: {$ref: "#/components/schemas/Meta"}
    Network:
      description: One
      content:
        application/json:
          schema:
            required: [network]
            properties:
              network: {$ref: "#/components/schemas/Network"}
    Networks:
      description: A page
      content:
        application/json:
          schema:
            required: [networks, meta]
            properties:
              networks: {type: array, items: {$ref: "#/components/schemas/Network"}}
              meta: {$ref: "#/components/schemas/Meta"}
    Address:
      description: One
      content:
        application/json:
          schema:
            required: [primary_ip]
            properties:
              primary_ip: {$ref: "#/components/schemas/Address"}
    Addresses:
      description: A page
      content:
        application/json:
          schema:
            required: [primary_ips, meta]
            properties:
              primary_ips: {type: array, items: {$ref: "#/components/schemas/Address"}}
              meta: {$ref: "#/components/schemas/Meta"}
    Firewall:
      description: One
      content:
        application/json:
          schema:
            required: [firewall]
            properties:
              firewall: {$ref: "#/components/schemas/Firewall"}
    Firewalls:
      description: A page
      content:
        application/json:
          schema:
            required: [firewalls, meta]
            properties:
              firewalls: {type: array, items: {$ref: "#/components/schemas/Firewall"}}
              meta: {$ref: "#/components/schemas/Meta"}
    Types:
      description: A page
      content:
        application/json:
          schema:
            required: [server_types, meta]
            properties:
              server_types: {type: array, items: {$ref: "#/components/schemas/Type"}}
              meta: {$ref: "#/components/schemas/Meta"}
    Locations:
      description: A page
      content:
        application/json:
          schema:
            required: [locations, meta]
            properties:
              locations: {type: array, items: {$ref: "#/components/schemas/Location"}}
              meta: {$ref: "#/components/schemas/Meta"}
    StartedServer:
      description: One, and the action that is making it
      content:
        application/json:
          schema:
            required: [server]
            properties:
              server: {$ref: "#/components/schemas/Server"}
              action: {$ref: "#/components/schemas/Action"}
    StartedImage:
      description: One, and the action that is making it
      content:
        application/json:
          schema:
            required: [image]
            properties:
              image: {$ref: "#/components/schemas/Image"}
              action: {$ref: "#/components/schemas/Action"}
    StartedVolume:
      description: One, and the action that is making it
      content:
        application/json:
          schema:
            required: [volume]
            properties:
              volume: {$ref: "#/components/schemas/Volume"}
              action: {$ref: "#/components/schemas/Action"}
    Action:
      description: One
      content:
        application/json:
          schema:
            properties:
              action: {$ref: "#/components/schemas/Action"}
    Actions:
      description: Several
      content:
        application/json:
          schema:
            required: [actions]
            properties:
              actions: {type: array, items: {$ref: "#/components/schemas/Action"}}
    Pricing:
      description: The project's
      content:
        application/json:
          schema:
            required: [pricing]
            properties:
              pricing: {$ref: "#/components/schemas/Pricing"}

  schemas:
    Action:
      properties:
        id: {type: integer}
        status: {type: string, enum: [running, success, error]}
        error: {properties: {code: {type: string}, message: {type: string}}}
    Labels: {type: object, additionalProperties: {type: string}}
    Meta:
      properties:
        pagination: {$ref: "#/components/schemas/Pagination"}
    Pagination:
      properties:
        next_page: {type: integer}
    Server:
      properties:
        id: {type: integer}
        name: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
        status: {type: string}
        locked: {type: boolean}
        server_type: {$ref: "#/components/schemas/Type"}
        primary_disk_size: {type: number}
        image: {$ref: "#/components/schemas/Image"}
        public_net: {$ref: "#/components/schemas/PublicNet"}
        private_net: {type: array, items: {$ref: "#/components/schemas/Port"}}
        volumes: {type: array, items: {type: integer}}
    PublicNet:
      properties:
        ipv4: {$ref: "#/components/schemas/PublicIp"}
        firewalls: {type: array, items: {$ref: "#/components/schemas/Guard"}}
    PublicIp:
      properties:
        ip: {type: string}
    Guard:
      properties:
        id: {type: integer}
        status: {type: string}
    Port:
      properties:
        network: {type: integer}
        ip: {type: string}
        mac_address: {type: string}
    NewServer:
      required: [name, server_type, image]
      properties:
        name: {type: string}
        server_type: {type: string}
        image: {type: string}
        location: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
        user_data: {type: string}
        ssh_keys: {type: array, items: {type: string}}
        firewalls: {type: array, items: {$ref: "#/components/schemas/NewGuard"}}
        public_net: {$ref: "#/components/schemas/NewPublicNet"}
    NewGuard:
      required: [firewall]
      properties:
        firewall: {type: integer}
    NewPublicNet:
      properties:
        enable_ipv4: {type: boolean}
        ipv4: {type: integer}
    Renaming:
      properties:
        name: {type: string}
    TypeChange:
      required: [server_type, upgrade_disk]
      properties:
        server_type: {type: string}
        upgrade_disk: {type: boolean}
    NewPort:
      required: [network]
      properties:
        network: {type: integer}
        ip: {type: string}
    OldPort:
      required: [network]
      properties:
        network: {type: integer}
    Type:
      properties:
        name: {type: string}
        cores: {type: number}
        memory: {type: number}
        disk: {type: number}
        architecture: {type: string}
        locations: {type: array, items: {$ref: "#/components/schemas/Offer"}}
        prices: {type: array, items: {$ref: "#/components/schemas/Price"}}
    Price:
      properties:
        location: {type: string}
        price_hourly: {$ref: "#/components/schemas/Amount"}
    Amount:
      properties:
        net: {type: string}
    Pricing:
      properties:
        currency: {type: string}
    Offer:
      properties:
        name: {type: string}
        available: {type: boolean}
        deprecation: {$ref: "#/components/schemas/Deprecation"}
    Deprecation:
      properties:
        unavailable_after: {type: string}
    Location:
      properties:
        name: {type: string}
        network_zone: {type: string}
    Key:
      properties:
        id: {type: integer}
        labels: {$ref: "#/components/schemas/Labels"}
        public_key: {type: string}
    NewKey:
      required: [name, public_key]
      properties:
        name: {type: string}
        public_key: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
    Image:
      properties:
        id: {type: integer}
        type: {type: string}
        name: {type: string}
        description: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
        status: {type: string}
        architecture: {type: string}
        disk_size: {type: number}
        created_from: {$ref: "#/components/schemas/Reference"}
        deleted: {type: string}
    Reference:
      required: [id]
      properties:
        id: {type: integer}
    NewImage:
      properties:
        type: {type: string}
        description: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
    Redescription:
      properties:
        description: {type: string}
    Volume:
      properties:
        id: {type: integer}
        name: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
        status: {type: string}
        size: {type: number}
        server: {type: integer}
    NewVolume:
      required: [name, size]
      properties:
        name: {type: string}
        size: {type: integer}
        location: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
    NewAttachment:
      required: [server]
      properties:
        server: {type: integer}
        automount: {type: boolean}
    NewSize:
      required: [size]
      properties:
        size: {type: number}
    Network:
      properties:
        id: {type: integer}
        name: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
        ip_range: {type: string}
        subnets: {type: array, items: {$ref: "#/components/schemas/Subnet"}}
        servers: {type: array, items: {type: integer}}
        load_balancers: {type: array, items: {type: integer}}
    Subnet:
      properties:
        gateway: {type: string}
    NewNetwork:
      required: [name, ip_range]
      properties:
        name: {type: string}
        ip_range: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
        subnets: {type: array, items: {$ref: "#/components/schemas/NewSubnet"}}
    NewSubnet:
      required: [type, network_zone]
      properties:
        type: {type: string}
        network_zone: {type: string}
        ip_range: {type: string}
    Address:
      properties:
        id: {type: integer}
        name: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
        type: {type: string}
        ip: {type: string}
        auto_delete: {type: boolean}
        assignee_id: {type: integer}
    NewAddress:
      required: [name, type, assignee_type]
      properties:
        name: {type: string}
        type: {type: string}
        assignee_type: {type: string}
        location: {type: string}
        auto_delete: {type: boolean}
        labels: {$ref: "#/components/schemas/Labels"}
    NewAssignment:
      required: [assignee_type, assignee_id]
      properties:
        assignee_type: {type: string}
        assignee_id: {type: integer}
    Firewall:
      properties:
        id: {type: integer}
        name: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
        rules: {type: array, items: {$ref: "#/components/schemas/Rule"}}
        applied_to: {type: array, items: {$ref: "#/components/schemas/Target"}}
    Rule:
      required: [direction, protocol]
      properties:
        direction: {type: string}
        protocol: {type: string}
        port: {type: string}
        source_ips: {type: array, items: {type: string}}
        description: {type: string}
    Target:
      required: [type]
      properties:
        type: {type: string}
        server: {$ref: "#/components/schemas/Reference"}
        label_selector: {$ref: "#/components/schemas/Selector"}
    Selector:
      required: [selector]
      properties:
        selector: {type: string}
    NewFirewall:
      required: [name]
      properties:
        name: {type: string}
        labels: {$ref: "#/components/schemas/Labels"}
        rules: {type: array, items: {$ref: "#/components/schemas/Rule"}}
    NewRules:
      required: [rules]
      properties:
        rules: {type: array, items: {$ref: "#/components/schemas/Rule"}}
    NewTargets:
      required: [apply_to]
      properties:
        apply_to: {type: array, items: {$ref: "#/components/schemas/Target"}}
    OldTargets:
      required: [remove_from]
      properties:
        remove_from: {type: array, items: {$ref: "#/components/schemas/Target"}}
