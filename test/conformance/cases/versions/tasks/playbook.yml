- hosts: web1
  gather_facts: false
  vars:
    ports: {http: 80, ssh: 22}
    broken: "{{ absent }}"
  tasks:
    - name: Port {{ item }} of {{ inventory_hostname }}
      debug: {msg: "{{ item }}"}
      with_items: "{{ ports }}"
    - {name: Skipped before it is delegated, debug: {msg: no}, delegate_to: "{{ groups.cache[0] }}", when: "'cache' in groups"}
    - debug: {msg: "{{ ('a' if false) | default('b') }} {{ ('a' if false) | ternary(1, 2) }}"}
    - debug: {msg: "{{ lookup('vars', 'broken', default='spare') }}"}
    - {fail: {msg: meant}, register: failure, ignore_errors: true}
    - {command: /bin/false, register: excused, failed_when: false}
    - debug: {msg: ["{{ failure }}", "{{ excused | select('search', 'exception') | list }}"]}
    - {debug: {msg: "{{ item }}"}, with_nested: [[ann, bob], admins, 7]}
    - {debug: {msg: "{{ item }}"}, with_together: [[ann, bob], admins]}
