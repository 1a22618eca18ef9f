- hosts: all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - block:
        - include_tasks: "{{ 'web' if 'web' in group_names else 'db' }}.yml"
        - {name: Rest, debug: {msg: rest}}
      rescue:
        - {name: Rescue, debug: {msg: "{{ ansible_failed_task is defined }}"}}
    - block:
        - {name: Break db, fail: {}, when: inventory_hostname == 'db1'}
        - {name: Not reached, debug: {msg: never}}
      always:
        - {name: Always, debug: {msg: always}}
    - {name: Not reached either, debug: {msg: never}}
