a volume is restored from its snapshot:
  if_cloud_has: snapshot
  steps:
    - {create: storage, name: disk, values: {size: 2}, advertises: {snapshot: true}}
    - act: disk
      action: snapshot
      makes: copy
      shows: {state: active}
      cloud: {ready: true, origin: disk}
    - create: storage
      name: restored
      values: {size: 2, origin: copy}
      shows: {size: 2, state: online}
      cloud: {size: 2, origin: copy}
    - delete: restored
    - delete: copy
    - {check: disk, cloud: {size: 2}}

a saved machine is a template for others:
  if_cloud_has: save
  steps:
    - {create: compute, name: vm, values: {cores: 1, memory: 2}, advertises: {save: true}}
    - act: vm
      action: save
      values: {name: golden}
      makes: golden
      shows: {title: golden, state: active}
      cloud: {ready: true}
    - {check: vm, shows: {state: active}, cloud: {state: running}}
    - delete: vm
    - create: compute
      name: clone
      values: {cores: 1, memory: 2}
      mixins: {image: golden}
      cloud: {origin: golden, state: running}
    - delete: clone
    - delete: golden
