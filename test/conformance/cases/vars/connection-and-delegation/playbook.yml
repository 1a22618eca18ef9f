- hosts: one
  gather_facts: false
  remote_user: keyword
  tasks:
    - debug: {msg: "{{ [ansible_host, ansible_user, ansible_ssh_user, ansible_connection, ansible_port | default('unset')] }}"}
    - {debug: {msg: "{{ [ansible_host, inventory_hostname, colour] }}"}, delegate_to: two}
    - {debug: {msg: "{{ ansible_host }}"}, delegate_to: stranger}
    - {debug: {msg: "{{ ansible_host }}"}, delegate_to: 127.0.0.1}
    - {debug: {msg: "{{ [hostvars.one.ansible_host is defined, hostvars.two.colour, 'colour' in hostvars.two, hostvars | length] }}"}}
    - {set_fact: {ansible_facts: {mine: 1}}}
    - {debug: {msg: "{{ [ansible_facts, vars.colour, vars['inventory_hostname']] }}"}}
    - {set_fact: {shade: "{{ item }}"}, delegate_to: "{{ item }}", delegate_facts: true, loop: [two, localhost]}
    - {debug: {msg: "{{ [shade is defined, hostvars.two.shade, hostvars.localhost.shade] }}"}}
    - {set_fact: {inventory_hostname: other, playbook_dir: other, groups: other}}
    - {debug: {msg: "{{ [inventory_hostname, playbook_dir == 'other', groups == 'other'] }}"}}
