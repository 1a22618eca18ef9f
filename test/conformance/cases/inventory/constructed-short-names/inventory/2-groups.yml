plugin: constructed
keyed_groups:
  - {key: inventory_hostname_short, prefix: short}
