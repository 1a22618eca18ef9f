- hosts: localhost
  gather_facts: false
  tasks:
    - debug: {msg: "{{ [from_all, own, group_names, groups.all, inventory_file is defined] }}"}
    - add_host: {name: "added:2222", groups: [web, fresh], level: task, ansible_connection: local}
    - add_host: {name: bare, ansible_connection: local}
    - add_host: {name: bare, ansible_connection: local}

- hosts: loose
  gather_facts: false
  tasks:
    - group_by: {key: made, parents: top}
    - debug: {msg: "{{ [group_names, from_top, groups.ungrouped] }}"}
    - meta: refresh_inventory
    - debug: var=groups

- hosts: added,bare
  gather_facts: false
  tasks:
    - debug: {msg: "{{ [group_names, level | default(0), inventory_file, hostvars[inventory_hostname].ansible_port | default(0)] }}"}
