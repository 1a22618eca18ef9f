- hosts: localhost
  gather_facts: false
  ignore_errors: true
  vars:
    numbers: [1, a]
    names: [list, number, nothing, none, comment, newline, plain, boolean]
  tasks:
    - name: looked up
      debug: { msg: "{{ [lookup('template', item ~ '.j2')] }}" }
      loop: "{{ names }}"
    - file: { path: out, state: directory }
    - name: written
      template: { src: "{{ item }}.j2", dest: "out/{{ item }}" }
      loop: "{{ names }}"
