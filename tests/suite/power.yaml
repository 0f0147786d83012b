stop, start and restart:
  steps:
    - {create: compute, name: vm, values: {cores: 1, memory: 2}, offers: [stop, restart, suspend]}
    - {act: vm, action: stop, shows: {state: inactive}, offers: [start], cloud: {state: stopped}}
    - {act: vm, action: restart, refused_with: [409, restart]}
    - {act: vm, action: start, shows: {state: active}, cloud: {state: running}}
    - {act: vm, action: restart, shows: {state: active}, cloud: {state: running}}

suspend and start:
  if_cloud_has: suspend
  steps:
    - {create: compute, name: vm, values: {cores: 1, memory: 2}}
    - {act: vm, action: suspend, shows: {state: suspended}, cloud: {state: suspended}}
    - {act: vm, action: start, shows: {state: active}, cloud: {state: running}}

a suspended machine is deleted:
  if_cloud_has: suspend
  steps:
    - {create: compute, name: vm, values: {cores: 1, memory: 2}}
    - {act: vm, action: suspend}
    - delete: vm
