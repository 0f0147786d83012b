nothing is opened unasked:
  if_cloud_has: public
  steps:
    - {create: network, name: lan, values: {address: 10.1.0.0/24}}
    - create: compute
      name: vm
      values: {cores: 1, memory: 2}
      links: [lan]
      shows: {public_address: null}
      cloud: {public_address: null, routed: false, admits: []}

a public machine gets a route, an address and port 22:
  if_cloud_has: public
  steps:
    - {create: network, name: lan, values: {address: 10.1.0.0/24}}
    - create: compute
      name: vm
      values: {cores: 1, memory: 2}
      mixins: {public: true}
      links: [lan]
      shows: {state: active}
      agrees_on: [public_address]
      cloud: {routed: true, admits: [tcp 22 0.0.0.0/0]}

neighbours neither share an opening nor lose their route:
  if_cloud_has: public
  steps:
    - {create: network, name: lan, values: {address: 10.1.0.0/24}}
    - {create: compute, name: first, mixins: {public: true}, links: [lan]}
    - {create: compute, name: second, mixins: {public: true}, links: [lan]}
    - {create: compute, name: private, links: [lan], cloud: {public_address: null, admits: []}}
    - delete: first
    - check: second
      agrees_on: [public_address]
      cloud: {routed: true, admits: [tcp 22 0.0.0.0/0]}
