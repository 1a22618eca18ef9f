- hosts: all
  gather_facts: false
  max_fail_percentage: 0
  tasks:
    - block:
        - {name: Rescued, fail: {}, when: inventory_hostname == 'web1'}
      rescue:
        - {name: Rescue, debug: {msg: rescue}}
    - block:
        - {name: Break, fail: {}, when: inventory_hostname == 'web1'}
        - {name: Rest of the block, debug: {msg: rest}}
      always:
        - {name: Always, debug: {msg: always}}
        - {name: Always too, debug: {msg: always}}
    - {name: Afterwards, debug: {msg: afterwards}}
    - {name: Last, debug: {msg: last}}
