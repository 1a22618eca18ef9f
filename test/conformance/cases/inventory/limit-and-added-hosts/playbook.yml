- hosts: all
  gather_facts: false
  tasks:
    - add_host: {name: "{{ item.0 }}", groups: "{{ item.1 }}", ansible_connection: local}
      loop: [[inside, late], [outside, web]]

- hosts: all
  gather_facts: false
  tasks:
    - debug: var=ansible_play_hosts
