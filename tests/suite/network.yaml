life cycle:
  steps:
    - create: network
      name: lan
      values: {title: lan, address: 10.1.0.0/24}
      shows: {title: lan, address: 10.1.0.0/24, state: active}
      cloud: {title: lan, address: 10.1.0.0/24}
    - update: lan
      values: {title: office}
      shows: {title: office, address: 10.1.0.0/24}
      cloud: {title: office, address: 10.1.0.0/24}
    - delete: lan

an interface's life cycle:
  steps:
    - {create: network, name: lan, values: {address: 10.1.0.0/24}}
    - {create: compute, name: vm, values: {cores: 1, memory: 2}}
    - create: networkinterface
      name: nic
      values: {source: vm, target: lan}
      shows: {source: vm, target: lan, state: active}
    - {check: vm, linked_to: [lan], cloud: {networks: [lan], state: running}}
    - {delete: lan, refused_with: [409]}
    - delete: nic
    - {check: vm, linked_to: [], cloud: {networks: [], state: running}}
    - delete: lan

a machine is born with its links:
  if_cloud_has: several networks
  steps:
    - {create: network, name: front, values: {address: 10.1.0.0/24}}
    - {create: network, name: back, values: {address: 10.2.0.0/24}}
    - {create: storage, name: disk, values: {size: 1}}
    - create: compute
      name: vm
      values: {cores: 1, memory: 2}
      links: [front, back, disk]
      shows: {state: active}
      linked_to: [front, back, disk]
      cloud: {networks: [front, back], volumes: [disk]}
    - delete: vm
    - {check: front, cloud: {address: 10.1.0.0/24}}
    - {check: back, cloud: {address: 10.2.0.0/24}}
