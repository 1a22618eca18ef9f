- name: Load the variables of this OS family
  include_vars: "{{ ansible_facts.os_family }}.yml"

- name: Install the security packages
  package:
    name: "{{ security_packages }}"
    state: present

- name: Harden sshd
  lineinfile:
    dest: /etc/ssh/sshd_config
    regexp: "^{{ item.key }}"
    line: "{{ item.key }} {{ item.value }}"
    validate: /usr/sbin/sshd -T -f %s
  with_dict: "{{ security_sshd }}"
  notify: restart ssh

- name: Have fail2ban read the journal
  community.general.ini_file:
    path: /etc/fail2ban/jail.local
    section: sshd
    option: backend
    value: systemd
    mode: "0644"
  notify: restart fail2ban

- name: Set the kernel's parameters
  ansible.posix.sysctl:
    name: "{{ item.key }}"
    value: "{{ item.value }}"
    sysctl_file: /etc/sysctl.d/60-security.conf
    reload: false # The target may not write to the kernel that it shares.
  loop: "{{ security_sysctl | dict2items }}"

- name: Make the firewall's folder
  file: path=/etc/iptables state=directory mode=0755

- name: Write the firewall's rules
  template:
    src: rules.v4.j2
    dest: /etc/iptables/rules.v4
    mode: u=rw,g=r,o=
