- hosts: web1
  gather_facts: false
  tasks:
    - set_fact: {fact: fact}
    - import_tasks: show.yml
      vars: {fact: import, task: import, own: import}
    - include_tasks: show.yml
      vars: {fact: include, task: include, own: include}
    - include_tasks:
        file: show.yml
        apply: {vars: {fact: apply, task: apply, own: apply, both: apply}}
      vars: {both: include}
    - import_role: {name: show}
      vars: {fact: import-role, task: import-role, own: import-role}
    - include_role: {name: show}
      vars: {fact: include-role, task: include-role, own: include-role}
    - vars: {own: block, fact: block}
      block:
        - include_role: {name: show}
    - name: Afterwards
      debug: {msg: "{{ [own, task | default('unset')] }}"}

- hosts: web2
  gather_facts: false
  roles:
    - role: outer
      vars: {own: entry, both: entry, fact: entry}
    - {role: outer, own: parameter, task: parameter}
