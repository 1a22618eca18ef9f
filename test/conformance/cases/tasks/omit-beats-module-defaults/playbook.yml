- hosts: web1
  gather_facts: false
  module_defaults:
    file: {mode: "0640"}
    debug: {msg: default}
  tasks:
    - file: {path: "out/{{ item.name }}", state: touch, mode: "{{ item.mode | default(omit) }}"}
      loop: [{name: given, mode: "0600"}, {name: omitted}]
    - file: {path: out/unsaid, state: touch}
    - debug: {msg: "{{ omit }}"}
    - debug: {msg: "{{ omit }}"}
      args: {msg: below}
