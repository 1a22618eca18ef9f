- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - debug: {msg: "{{ absent | same | default('none') }}"}
    - debug: {msg: "{{ 'given' | either(absent) }}"}
    - debug: {msg: "{{ '' | either(absent) }}"}
    - debug: {msg: "{{ site | pick('name') }}"}
    - debug: {msg: "{{ site | pick('owner') | default('nobody') }}"}
    - debug: {msg: "{{ site is holding('owner') }}"}
    - debug: {msg: "{{ {'a': 'x', 'b': absent} | pick('a') }}"}
    - debug: {msg: "{{ ['a', absent] | same | select('defined') | list }}"}
    - debug: {msg: "{{ ['a', absent] | texts }}"}
    - debug: {msg: "{{ hostvars | pick('web2') | pick('port') }}"}
    - debug: {msg: "<{{ ('a' if false) | as_text }}>"}
    - debug: {msg: "<{{ [('a', 1)] | as_text }}>"}
