- hosts: web1
  gather_facts: false
  roles:
    - {role: once, a: 1, b: 2}
    - {name: once, b: 2, a: 1}
    - {role: once, tags: x}
    - {role: once, tags: [x]}
    - {role: once, when: true}
    - {role: once, become: false}
    - once
    - roles/once
    - galaxy
  tasks:
    - import_role: {name: once, allow_duplicates: false}
    - {name: Second, include_role: {name: once, allow_duplicates: false}}
    - {name: Third, include_role: {name: once, allow_duplicates: false}, vars: {a: 3}}
    - {name: Fourth, include_role: {name: galaxy}}
    - {name: Fifth, include_role: {name: galaxy}}
