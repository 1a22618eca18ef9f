- name: check nginx
  command: nginx -t
  changed_when: false
  listen: nginx changed

- name: reload nginx
  service: name=nginx state=reloaded
  listen: nginx changed
