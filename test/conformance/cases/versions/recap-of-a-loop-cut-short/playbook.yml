- hosts: web1
  gather_facts: false
  tasks:
    - {debug: {msg: "{{ item.name }}"}, changed_when: true, ignore_errors: true, loop: [{name: ann}, {id: 2}]}
