- hosts: all
  gather_facts: false
  tasks:
    - {name: Tolerated, ping: {}, ignore_unreachable: true, register: first}
    - {name: Seen, debug: {msg: "{{ [first is unreachable, first is failed, ansible_play_hosts] }}"}}
    - {name: Tolerated in a loop, ping: {}, ignore_unreachable: true, loop: [1, 2], register: looped}
    - {name: Seen in the loop, debug: {msg: "{{ [looped is unreachable, looped.results | length] }}"}}
    - block:
        - {name: Lost, ping: {}, ignore_errors: true}
      rescue:
        - {name: No rescue, debug: {msg: rescue}}
      always:
        - {name: No always, debug: {msg: "{{ ansible_play_hosts }}"}}
    - {name: Missed, debug: {msg: missed}}
    - meta: clear_host_errors
    - {name: After clearing, debug: {msg: cleared}}
- hosts: all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - {name: Back, debug: {msg: back}}
    - {name: Fatal, ping: {}}
    - {name: Not reached, debug: {msg: never}}
