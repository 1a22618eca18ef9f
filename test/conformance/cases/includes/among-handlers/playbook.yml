- hosts: web1
  gather_facts: false
  pre_tasks:
    - import_role: {name: early}
  roles: [listed]
  tasks:
    - import_role: {name: late}
    - debug: msg=change
      changed_when: true
      notify: [all, Included]
  handlers:
    - import_tasks: imported.yml
      vars: {source: import}
    - block:
        - {name: In a block, debug: msg=block, listen: all}
      when: false
    - name: Included
      include_tasks: included.yml
