- hosts: web1
  gather_facts: false
  tasks:
    - { include_role: { name: service }, vars: { service: '{{ item }}' }, loop: [a, b] }
    - { set_fact: { stage: later } }
  vars: { stage: first }
