- shell: echo $WHO
  register: who
- debug: {msg: "{{ who.stdout | default('skipped') }}"}
