life cycle:
  steps:
    - create: compute
      name: vm
      values: {title: web, cores: 2, memory: 4}
      shows: {title: web, cores: 2, memory: 4, state: active}
      cloud: {title: web, cores: 2, memory: 4, state: running, key: null, user_data: null}
    - update: vm
      values: {title: www}
      shows: {title: www, cores: 2, memory: 4, state: active}
      cloud: {title: www, cores: 2, memory: 4, state: running}
    - delete: vm

half a GiB of memory:
  if_cloud_has: small machines
  steps:
    - create: compute
      name: vm
      values: {cores: 1, memory: 0.5}
      shows: {memory: 0.5}
      cloud: {memory: 0.5}

key and user data:
  if_cloud_has: user data
  steps:
    - create: compute
      name: vm
      values: {cores: 1, memory: 2}
      mixins:
        key: &key ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAcAAQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0e a@b
        user_data: &script '#!/bin/sh -c "echo Ž + a&b <$HOME> \n"'
      cloud: {key: *key, user_data: *script}

a key alone:
  if_cloud_has: key
  if_cloud_lacks: user data
  steps:
    - {create: compute, name: vm, mixins: {key: *key}, cloud: {key: *key}}

a running machine is resized and runs again:
  steps:
    - {create: compute, name: vm, values: {cores: 1, memory: 2}, cloud: {memory: 2}}
    - update: vm
      values: {cores: 2, memory: 4}
      shows: {cores: 2, memory: 4, state: active}
      cloud: {cores: 2, memory: 4, state: running}

a stopped machine is resized and stays stopped:
  steps:
    - {create: compute, name: vm, values: {cores: 1, memory: 2}, cloud: {memory: 2}}
    - {act: vm, action: stop}
    - update: vm
      values: {cores: 2, memory: 4}
      shows: {cores: 2, memory: 4, state: inactive}
      cloud: {cores: 2, memory: 4, state: stopped}

the root disk has the size asked for:
  if_cloud_has: root size
  steps:
    - create: compute
      name: vm
      values: {cores: 1, memory: 2, root_size: 33}
      shows: {state: active}
      cloud: {root_size: 33, state: running}

the boot log is read:
  if_cloud_has: boot log
  steps:
    - {create: compute, name: vm, values: {cores: 1, memory: 2}}
    - read_boot_log: vm
