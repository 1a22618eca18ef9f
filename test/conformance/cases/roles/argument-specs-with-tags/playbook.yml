- hosts: web1
  gather_facts: false
  roles:
    - {role: site, size: 1}
    - {role: site, size: 2, tags: other}
    - {role: site, size: 3, tags: wanted, when: false}
  tasks:
    - import_role: {name: site, tasks_from: remove}
      tags: wanted
    - import_role: {name: site, tasks_from: remove.yml}
      tags: wanted
    - import_role: {name: site}
      tags: other
