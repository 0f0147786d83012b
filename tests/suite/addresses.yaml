life cycle:
  if_cloud_has: ipreservation
  steps:
    - create: ipreservation
      name: ip
      values: {title: front door}
      shows: {title: front door, used: false, state: active}
      agrees_on: [address]
      cloud: {machines: []}
    - {update: ip, values: {title: back door}, shows: {title: back door}}
    - delete: ip

an address moves from one machine to another:
  if_cloud_has: ipreservation
  steps:
    - {create: network, name: lan, values: {address: 10.1.0.0/24}}
    - {create: compute, name: old, values: {cores: 1, memory: 2}, links: [lan]}
    - {create: compute, name: new, values: {cores: 1, memory: 2}, links: [lan]}
    - {create: ipreservation, name: ip}
    - create: networkinterface
      name: link
      values: {source: old, target: ip}
      shows: {source: old, target: ip, address: {address: ip}}
    - {check: ip, shows: {used: true}, cloud: {machines: [old]}}
    - check: old
      shows: {public_address: {address: ip}}
      agrees_on: [public_address]
      linked_to: [lan, ip]
    - {delete: ip, refused_with: [409]}
    - {create: networkinterface, values: {source: new, target: ip}, refused_with: [409]}
    - delete: link
    - {check: old, shows: {public_address: null}, linked_to: [lan], cloud: {public_address: null}}
    - {check: ip, shows: {used: false}, cloud: {machines: []}}
    - {create: networkinterface, name: link, values: {source: new, target: ip}}
    - {check: ip, cloud: {machines: [new]}}

an address outlives the machine that was born with it:
  if_cloud_has: ipreservation
  steps:
    - {create: network, name: lan, values: {address: 10.1.0.0/24}}
    - {create: ipreservation, name: ip}
    - create: compute
      name: vm
      values: {cores: 1, memory: 2}
      links: [lan, ip]
      shows: {public_address: {address: ip}}
      agrees_on: [public_address]
      linked_to: [lan, ip]
    - delete: vm
    - {check: ip, shows: {used: false}, agrees_on: [address], cloud: {machines: []}}
