- hosts: web1
  gather_facts: false
  vars_files: ['{{ which | default("a") }}.yml']
  tasks:
    - setup: { gather_subset: ['!all', '!min', '{{ item }}'] }
      loop: [user, env]
      when: ansible_user_id is undefined
    - set_fact: { which: b }
    - debug: { var: merged }
    - { include_vars: '{{ item }}.yml', loop: [b, c] }
    - debug: { var: merged }
    - meta: clear_facts
    - setup: { gather_subset: ['!all', '!min'] }
- hosts: web
  run_once: true
  module_defaults: { setup: { gather_subset: ['!all', '!min'] } }
  tasks: [debug: { var: ansible_facts }]
- { hosts: web, tasks: [] }
