- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - fail:
      ignore_errors: "{{ omit }}"
    - delegate_to: db1
      block:
        - debug: msg=inherited
          delegate_to: "{{ omit }}"
        - debug: msg=emptied
          delegate_to:
