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
  steps:
    - create: compute
      name: vm
      values: {cores: 1, memory: 0.5}
      shows: {memory: 0.5}
      cloud: {memory: 0.5}

key and user data:
  steps:
    - create: compute
      name: vm
      values: {cores: 1, memory: 2}
      key: &key ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAcAAQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0e a@b
      user_data: &script '#!/bin/sh -c "echo Ž + a&b <$HOME> \n"'
      cloud: {key: *key, user_data: *script}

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
