- hosts: web1
  gather_facts: false
  tasks:
    - name: The label and break_when see the item in the result
      debug: {msg: "{{ item }}"}
      loop: [a, b, c]
      register: r
      loop_control: {label: "is {{ r.item }}", break_when: r.item == 'b'}
    - name: A faulty label leaves the item its result
      command: echo kept
      loop: [a]
      loop_control: {label: "{{ nope }}"}
      register: r
      ignore_errors: true
    - debug: {msg: "{{ r.results[0].stdout }} {{ r.results[0].failed }}"}
    - name: failed_when holds for no item, although one has an error
      set_fact: {"from_{{ item.name }}": "{{ item.port }}"}
      loop: [{name: a, port: 1}, {name: b}]
      failed_when: false
      register: r
    - debug: {msg: "{{ r.failed }} {{ from_a }}"}
    - name: Spent retries under failed_when
      debug:
      loop: [a]
      until: false
      retries: 1
      delay: 0
      failed_when: false
      register: r
    - debug: {var: r.failed}
    - add_host: {name: gone, ansible_connection: ssh, ansible_host: 127.0.0.1, ansible_ssh_common_args: -o ProxyCommand=false}
    - block:
        - name: A failed item counts for more than an unreachable one
          command: "false"
          delegate_to: "{{ item }}"
          loop: [gone, db1]
          register: r
      rescue:
        - debug: {msg: "{{ r.failed }} {{ r.unreachable }}"}
