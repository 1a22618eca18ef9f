- import_role: {name: app}
- set_fact: {installed: true}
  changed_when: true
  notify: reload
