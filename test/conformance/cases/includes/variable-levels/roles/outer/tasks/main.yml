- import_tasks: ../../../show.yml
- import_role: {name: show}
- name: Included from a role
  include_role: {name: show}
- include_role: {name: show}
