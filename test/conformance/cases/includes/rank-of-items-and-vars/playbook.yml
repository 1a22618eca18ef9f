- hosts: web1
  gather_facts: false
  roles:
    - {role: outer, state: parameter}
  tasks:
    - name: an inner include's vars beat the item, and nothing else does
      include_tasks: inner.yml
      loop: [outer]
    - name: an extra variable beats the item of an include
      include_tasks: show.yml
      loop: [item]
      loop_control: {loop_var: given}
    - set_fact: {file: missing.yml, wanted: false}
    - name: the include itself sees its vars above facts
      include_tasks: "{{ file }}"
      vars: {file: show.yml, wanted: true}
      when: wanted
    - name: the task's own conditions see its result above an extra variable
      command: "true"
      register: given
      changed_when: given.rc is not defined
    - name: an import's vars beat those of a dependency's entry
      import_role: {name: needy}
      vars: {origin: import}
    - import_role: {name: shown, public: false}
    - debug: {var: ansible_play_role_names}
- hosts: web1
  gather_facts: false
  roles:
    - {role: top, vars: {origin: entry}}
