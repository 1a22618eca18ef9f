# `omit` takes away a value of module_defaults also where one template gives all the arguments.
- hosts: web1
  gather_facts: false
  module_defaults:
    debug: {msg: default}
  vars:
    silent: {msg: "{{ omit }}"}
    nested: {msg: {kept: 1, dropped: "{{ omit }}"}}
  tasks:
    - debug: "{{ {} }}"
    - debug: "{{ silent }}"
    - {debug: , args: "{{ silent }}"}
    - debug: "{{ nested | combine({'msg': omit}) }}"
    - debug: "{{ nested }}"
    - set_fact: {stored: "{{ silent }}"}
    - debug: "{{ stored }}"
