- hosts: web1
  gather_facts: false
  vars_files: ["{{ stage }}.yml"]
  tasks:
    - debug: {msg: no facts so far}
    - setup: {gather_subset: ['!all', '!min']}
    - debug: {msg: never reached}
