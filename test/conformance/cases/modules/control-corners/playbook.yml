- name: Corners of the control modules
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
    number: 3
    pointer: number
    partly: [1, "{{ nothing }}"]
    checks: [number == 3, number > 1]
    nested: {own: 0}
  tasks:
    - {name: Undefined, debug: {var: nothing}}
    - {name: Partly undefined, debug: {var: partly}}
    - {name: A computed name, debug: {var: "{{ pointer }}"}}
    - {name: A null message, debug: {msg: null}}
    - {name: Too quiet, debug: {msg: a, verbosity: 2}}
    - {name: Both, debug: {msg: a, var: pointer}, ignore_errors: true}
    - {name: A list from a variable, assert: {that: "{{ checks }}", success_msg: [a, b]}}
    - {name: One with a comma, assert: {that: "number in [1, 3]"}}
    - {name: A false one, assert: {that: [number == 3, number == 4], msg: wrong}, register: refused, ignore_errors: true}
    - {name: A computed key, set_fact: {"{{ pointer }}_copy": "yes"}}
    - {name: A bad name, set_fact: {a-b: 1}, ignore_errors: true}
    - {name: Merge a folder, include_vars: {dir: vars, hash_behaviour: merge}}
    - {name: A port, add_host: {name: "new:2222", groups: "a, b", size: 1}, register: added}
    - {name: Spaces, group_by: {key: two words, parents: [top]}, register: grouped}
    - name: Show
      debug:
        msg: "{{ [refused.assertion, refused.msg, number_copy, nested, added.add_host, grouped.add_group] }}"
