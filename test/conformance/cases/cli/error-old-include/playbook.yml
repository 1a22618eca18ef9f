- hosts: web1
  gather_facts: false
  tasks:
    - include: absent.yml
