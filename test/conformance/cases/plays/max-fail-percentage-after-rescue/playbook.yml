- hosts: all
  gather_facts: false
  max_fail_percentage: 0
  tasks:
    - block:
        - {name: Rescued, fail: {}, when: inventory_hostname == 'web1'}
      rescue:
        - {name: Rescue, debug: {msg: rescue}}
    - {name: Break, fail: {}, when: inventory_hostname == 'web1'}
    - {name: Afterwards, debug: {msg: afterwards}}
    - {name: Last, debug: {msg: last}}
