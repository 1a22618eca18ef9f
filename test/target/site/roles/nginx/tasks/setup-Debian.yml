- name: Install nginx
  apt:
    name: nginx
    state: present
    default_release: "{{ nginx_default_release | default('') }}"
