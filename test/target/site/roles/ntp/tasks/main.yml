- name: Load the variables of this OS
  include_vars: "{{ item }}"
  with_first_found:
    - "{{ ansible_facts.distribution }}-{{ ansible_facts.distribution_major_version }}.yml"
    - "{{ ansible_facts.os_family }}.yml"

- name: Choose the daemon
  set_fact:
    ntp_daemon: "{{ __ntp_daemon }}"
  when: ntp_daemon is not defined

- name: Install it without starting it
  apt:
    name: ntp
    policy_rc_d: 101

- name: Configure it
  template:
    src: ntp.conf.j2
    dest: "{{ ntp_config_file }}"
    mode: 0644

- name: Set its state
  service:
    name: "{{ ntp_daemon }}"
    state: "{{ ntp_enabled | ternary('started', 'stopped') }}"
    enabled: "{{ ntp_enabled }}"
