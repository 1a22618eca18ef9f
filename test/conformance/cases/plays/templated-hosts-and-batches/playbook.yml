- { hosts: '{{ groups.none | default([]) }}', gather_facts: false, tasks: [debug: {}] }
- hosts: '{{ groups.web }}'
  gather_facts: false
  order: reverse_sorted
  serial: 1
  tasks:
    - { include_role: { name: shown, public: true }, when: inventory_hostname == 'web2' }
    - debug: { msg: "{{ [ansible_play_hosts, of_role | default('unset')] }}" }
    - block: [fail: {}]
      always: [meta: clear_host_errors]
    - debug: { msg: goes on }
