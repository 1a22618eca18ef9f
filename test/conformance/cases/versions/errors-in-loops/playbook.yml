- hosts: web1
  gather_facts: false
  ignore_errors: true
  vars:
    users: [{name: ann}, {id: 2}, {name: cy}]
  tasks:
    - {name: In an argument, debug: {msg: "{{ item.name }}"}, loop: "{{ users }}", register: cut}
    - debug: {msg: "{{ [cut is failed, cut.results is defined] }}"}
    - {name: In a condition, debug: {msg: seen}, when: item.name | length > 0, loop: "{{ users }}"}
    - {name: In a filter, debug: {msg: "{{ item | from_json }}"}, loop: ["1", "{", "2"]}
    - {name: In changed_when, debug: {msg: seen}, changed_when: item.name == 'bob', loop: "{{ users }}"}
    - {name: In an option, debug: {msg: seen, verbosity: "{{ item }}"}, loop: [0, loud, 0]}
    - {name: An ordinary failure, fail: {}, when: item == 2, loop: [1, 2, 3]}
