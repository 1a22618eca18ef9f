- hosts: all
  gather_facts: false
  max_fail_percentage: 10
  tasks:
    - ping:
    - {fail: {}, when: inventory_hostname == 'bad'}
    - debug: {msg: never}
