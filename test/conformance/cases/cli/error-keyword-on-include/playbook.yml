- hosts: web1
  gather_facts: false
  tasks:
    - {include_tasks: absent.yml, become: true}
