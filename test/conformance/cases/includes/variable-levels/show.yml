- name: Show
  debug: {msg: "{{ [fact | default('unset'), task, own | default('unset'), both | default('unset')] }}"}
  vars: {task: task}
