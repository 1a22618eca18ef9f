- hosts: all
  gather_facts: false
  max_fail_percentage: 28
  tasks:
    - {fail: {}, when: "inventory_hostname[1:] | int <= 7"}
    - {debug: {}, run_once: true}
