- name: a role without a main file is a role
  debug: {msg: "{{ lookup('file', 'motd') }}"}
- tempfile:
  register: scratch
- name: lookups in a template also look beside it
  template: {src: nginx/site.j2, dest: "{{ scratch.path }}"}
- slurp: {src: "{{ scratch.path }}"}
  register: written
- file: {path: "{{ scratch.path }}", state: absent}
- debug: {msg: "{{ written.content | b64decode }}"}
- debug: {msg: "{{ role_uuid is match('[0-9a-f-]{36}$') }}"}
