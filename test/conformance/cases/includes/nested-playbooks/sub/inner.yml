- hosts: web
  gather_subset: ['!all', '!min']
  vars: {a: play, b: play, c: play}
  tasks:
    - debug: {msg: "{{ [a, b, c] }}"}
      changed_when: true
      notify: Done
  handlers:
    - {name: Done, debug: msg=done}
