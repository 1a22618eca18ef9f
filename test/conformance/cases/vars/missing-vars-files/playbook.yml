- hosts: web
  gather_facts: false
  vars_files:
    - absent.yml
    - [gone.yml, lost.yml]
    - "{{ inventory_hostname }}.yml"
  tasks:
    - debug: {msg: "{{ colour | default('none') }}"}
