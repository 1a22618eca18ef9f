- hosts: web1
  gather_facts: false
  tasks:
    - include_role: {name: site, tasks_from: debian/setup}
