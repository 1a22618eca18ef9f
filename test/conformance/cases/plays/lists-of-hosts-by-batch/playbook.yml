- hosts: all
  gather_facts: false
  serial: 2
  tasks:
    - meta: end_host
      when: inventory_hostname == 'web1'
    - &lists
      debug:
        msg: "{{ [ansible_play_hosts, ansible_current_hosts, ansible_failed_hosts] }}"
- hosts: all
  gather_facts: false
  serial: 2
  tasks:
    - fail:
      when: inventory_hostname == 'web1'
    - *lists
