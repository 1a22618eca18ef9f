- hosts: web1
  gather_facts: false
  tasks:
    - name: each item makes another role
      include_role: {name: app, allow_duplicates: false}
      loop: [1, 2, 1]
    - include_role: {name: app, allow_duplicates: false}
    - include_role: {name: app, allow_duplicates: false}
    - name: of all those handlers, one runs
      meta: flush_handlers
    - name: the condition holds for the role's handlers, but not for those of a role that it imports
      import_role: {name: wrapper}
      when: installed is not defined
