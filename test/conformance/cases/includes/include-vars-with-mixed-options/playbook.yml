- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - {include_vars: {file: gone.yml, dir: .}, failed_when: false}
    - {include_vars: {file: gone.yml, depth: 1}, failed_when: false}
    - {include_vars: {file: gone.yml}, failed_when: false}
