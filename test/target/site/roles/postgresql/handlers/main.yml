- name: restart postgresql
  ansible.builtin.systemd:
    name: postgresql@{{ postgresql_version }}-main
    state: restarted
