- name: Add the operators' group
  group: name=operators gid=1500

- name: Manage the users
  user:
    name: "{{ item.name }}"
    state: "{{ item.state | default('present') }}"
    comment: "{{ item.comment | default(omit) }}"
    groups: "{{ item.groups | default([]) | join(',') }}"
    password: "{{ item.password | default(omit) }}"
    home: "{{ item.home | default(omit) }}"
    shell: "{{ item.shell | default('/bin/bash') }}"
    system: "{{ item.system | default(false) }}"
  loop: "{{ accounts_users }}"
  loop_control:
    label: "{{ item.name }}"

- name: Authorise their keys
  ansible.posix.authorized_key:
    user: "{{ item.0.name }}"
    key: "{{ item.1 }}"
  with_subelements:
    - "{{ accounts_users }}"
    - keys
    - skip_missing: true

- name: Let operators use sudo
  copy:
    content: "%operators ALL=(ALL) ALL\n"
    dest: /etc/sudoers.d/operators
    mode: 0440
    validate: /usr/sbin/visudo -cf %s
