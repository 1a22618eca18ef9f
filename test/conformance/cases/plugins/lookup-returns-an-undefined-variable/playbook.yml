- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - debug: {msg: "{{ lookup('of_host', 'port') }}"}
    - debug: {msg: "{{ lookup('of_host', 'unset') }}"}
    - {debug: {msg: "{{ item }}"}, with_of_host: [unset]}
