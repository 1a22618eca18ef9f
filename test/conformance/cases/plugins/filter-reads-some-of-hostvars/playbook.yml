# A variable that the filter does not read neither fails it nor runs its lookup.
- hosts: web1
  gather_facts: false
  tasks:
    - debug: {msg: "{{ groups.web | of_hosts(hostvars) }}"}
    - debug: {msg: "{{ groups.web | of_hosts(hostvars=hostvars, name='other') }}"}
    - debug: {msg: "{{ ['localhost'] | of_hosts(hostvars, 'inventory_hostname') }}"}
    - debug: {msg: "{{ groups.web | map('extract', hostvars) | list | of_each('zone') }}"}
    - debug: {msg: "{{ hostvars.db1 | in_context('zone') }}"}
    - {debug: {msg: "{{ groups.web | of_hosts(hostvars, 'unset') }}"}, ignore_errors: true}
    - {debug: {msg: "{{ groups.web | of_hosts(hostvars, 'faulty') }}"}, ignore_errors: true}
