- hosts: web1
  gather_facts: false
  tasks:
    - include_tasks: one/first.yml
    - import_role: {name: app}
