titles come back byte for byte:
  steps:
    - create: compute
      name: vm
      values: &title {title: Žluť 東京 + a&b "x"}
      shows: *title
      cloud: *title
    - create: storage
      name: disk
      values: {<<: *title, size: 1}
      shows: *title
      cloud: *title
    - create: network
      name: lan
      values: {<<: *title, address: 10.1.0.0/24}
      shows: *title
      cloud: *title
    - update: vm
      values: &other {title: '<b>100% \ $HOME</b>; a=''1'', b'}
      shows: *other
      cloud: *other
    - {update: disk, values: *other, shows: *other, cloud: *other}
    - {update: lan, values: *other, shows: *other, cloud: *other}
