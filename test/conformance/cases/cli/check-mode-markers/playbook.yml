- hosts: web1
  gather_facts: false
  tasks:
    - {debug: msg=checked, changed_when: true, notify: After}
    - {debug: msg=real, check_mode: false}
  handlers:
    - {name: After, debug: msg=after}
