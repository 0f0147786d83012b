life cycle:
  steps:
    - create: storage
      name: disk
      values: {title: data, size: 2}
      shows: {title: data, size: 2, state: online}
      cloud: {title: data, size: 2, machines: []}
    - update: disk
      values: {title: archive}
      shows: {title: archive, size: 2}
      cloud: {title: archive, size: 2}
    - delete: disk

an attached volume grows and does not shrink:
  if_cloud_has: growth
  steps:
    - {create: storage, name: disk, values: {size: 2}}
    - {create: compute, name: vm, values: {cores: 1, memory: 2}, links: [disk]}
    - {update: disk, values: {size: 3}, shows: {size: 3}, cloud: {size: 3, machines: [vm]}}
    - {update: disk, values: {size: 1}, refused_with: [409, size]}
    - {check: vm, cloud: {state: running}}

a detached volume grows and does not shrink:
  if_cloud_has: detached growth
  steps:
    - {create: storage, name: disk, values: {size: 2}}
    - {update: disk, values: {size: 3}, shows: {size: 3}, cloud: {size: 3}}
    - {act: disk, action: resize, values: {size: 4}, shows: {size: 4}, cloud: {size: 4}}
    - {update: disk, values: {size: 1}, refused_with: [409, size]}

a link's life cycle:
  steps:
    - {create: compute, name: vm, values: {cores: 1, memory: 2}}
    - {create: storage, name: disk, values: {size: 1}}
    - create: storagelink
      name: attachment
      values: {source: vm, target: disk}
      shows: {source: vm, target: disk, state: active}
    - {check: vm, linked_to: [disk], cloud: {volumes: [disk], state: running}}
    - {check: disk, shows: {state: online}, cloud: {machines: [vm]}}
    - delete: attachment
    - {check: vm, linked_to: [], cloud: {volumes: [], state: running}}
    - {check: disk, cloud: {machines: []}}

an attached volume is neither deleted nor taken:
  steps:
    - {create: storage, name: disk, values: {size: 1}}
    - {create: compute, name: vm, values: {cores: 1, memory: 2}, links: [disk]}
    - {create: compute, name: other, values: {cores: 1, memory: 2}}
    - {delete: disk, refused_with: [409]}
    - {create: storagelink, values: {source: other, target: disk}, refused_with: [409]}
    - {check: disk, cloud: {machines: [vm]}}

data volumes outlive their machine:
  steps:
    - {create: storage, name: first, values: {size: 1}}
    - {create: storage, name: second, values: {size: 2}}
    - {create: compute, name: vm, values: {cores: 1, memory: 2}, links: [first]}
    - {create: storagelink, name: attachment, values: {source: vm, target: second}}
    - {check: vm, linked_to: [first, second], cloud: {volumes: [first, second]}}
    - delete: vm
    - gone: attachment
    - {check: first, shows: {state: online}, cloud: {size: 1, machines: []}}
    - {check: second, shows: {state: online}, cloud: {size: 2, machines: []}}
