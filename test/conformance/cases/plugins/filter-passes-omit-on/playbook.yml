- hosts: web1
  gather_facts: false
  tasks:
    - debug: {msg: "{{ absent | default(omit) | same }}"}
    - debug: {msg: "{{ {'a': 1} | with_keys(b=absent | default(omit), c=2) }}"}
    - debug: {msg: "{{ omit | in_context }}"}
