- hosts: web
  gather_facts: false
  tasks:
    - { include_tasks: importing.yml, loop: [a, b] }
    - import_tasks: "{{ 'a' if groups.web | length > 1 else 'b' }}.yml"
    - { include_tasks: a.yml, no_log: true }
    - block: [{ include_tasks: absent.yml, when: inventory_hostname is search('2') }]
      rescue: [{ debug: { msg: rescued } }]
    - { include_tasks: '{{ item }}.yml', loop: [a, absent, b], when: inventory_hostname is search('1') }
