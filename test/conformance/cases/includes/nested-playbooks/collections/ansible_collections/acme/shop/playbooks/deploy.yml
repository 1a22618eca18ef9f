- hosts: db1
  gather_facts: false
  roles: [base]
