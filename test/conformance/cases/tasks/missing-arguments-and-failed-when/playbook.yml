- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - {template: {dest: made}, failed_when: false}
    - {template: {src: playbook.yml}, failed_when: false}
    - {fetch: {src: playbook.yml}, failed_when: false}
    - {fetch: {src: playbook.yml, dest: ., flat: true}, failed_when: false}
    - {unarchive: {dest: .}, failed_when: false}
    - {unarchive: {src: playbook.yml, dest: ., copy: false, remote_src: true}, failed_when: false}
    - {assemble: {dest: made}, failed_when: false}
    - {script: {chdir: /}, failed_when: false}
    - {copy: {dest: made}, failed_when: false}
    - {file: {state: touch}, failed_when: false}
