- debug: {msg: "{{ item | default('no item') }}"}
  changed_when: true
  notify: restart
