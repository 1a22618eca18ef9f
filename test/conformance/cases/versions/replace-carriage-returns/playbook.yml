- hosts: web1
  gather_facts: false
  tasks:
    - shell: mkdir -p out; printf 'salt\r\npepper\r\n' >out/list
    - replace: {path: out/list, regexp: '\r$'}
