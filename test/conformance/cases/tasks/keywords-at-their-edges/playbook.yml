- hosts: web1
  name: "{{ ['a', 'list'] }}"
  gather_facts: false
  ignore_errors: true
  port: 2222
  vars: {kind: slow, environment: production}
  tasks:
    - {name: retries that are omitted, fail: , retries: "{{ tries | default(omit) }}", delay: 0}
    - name: an empty condition
      debug:
      when:
        - true
        -
    - {name: a faulty no_log, copy: {dest: out/hidden, content: x}, no_log: "{{ nowhere }}"}
    - {name: a faulty ignore_unreachable, copy: {dest: out/sent, content: x}, ignore_unreachable: "{{ nowhere }}"}
    - {name: tags with commas and a template, debug: , tags: "web, {{ kind }}"}
    - {meta: reset_connection, when: false}
    - {meta: noop, register: nothing}
    - set_stats:
    - debug: {msg: "{{ [nothing is defined, ansible_port is defined, environment] }}"}
