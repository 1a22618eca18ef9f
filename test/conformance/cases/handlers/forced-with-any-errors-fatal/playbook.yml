- hosts: web
  gather_facts: false
  force_handlers: true
  any_errors_fatal: true
  tasks:
    - {name: Change, debug: {msg: change}, changed_when: true, notify: restart}
    - {name: Break, fail: {}, when: inventory_hostname == 'web1'}
    - {name: Not reached, debug: {msg: never}}
  handlers:
    - {name: restart, debug: {msg: restart}}
