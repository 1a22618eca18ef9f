- hosts: web
  gather_facts: false
  tasks:
    - block:
        - {include_tasks: "{{ item }}.yml", loop: "{{ ['one', 'gone', 'two'] if inventory_hostname == 'web1' else ['one'] }}"}
        - {name: Rest, debug: {msg: rest}}
      rescue:
        - {name: Rescue, debug: {msg: rescue}}
    - block:
        - block:
            - {include_tasks: "{{ item.name }}.yml", loop: [{name: one}, {}]}
          always:
            - {name: Always, debug: {msg: always}}
      rescue:
        - {name: Outer rescue, debug: {msg: outer}}
    - block:
        - block:
            - {include_tasks: "{{ item }}.yml", loop: [breaks, gone]}
          rescue:
            - {name: Not reached, debug: {msg: never}}
      rescue:
        - {name: Takes the second failure, debug: {msg: outer}}
    - block:
        - {include_tasks: "{{ item }}.yml", loop: [two, gone]}
      always:
        - {name: Last, debug: {msg: last}}
