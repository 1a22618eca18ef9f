- hosts: all
  gather_facts: false
  tasks:
    - debug:
        msg: "{{ [hostvars[inventory_hostname].ansible_port | default(0), inventory_hostname_short, pair | default(0), hex | default(0), note | default(0), commented, text] }}"

- hosts: 2001:db8::2
  gather_facts: false
  tasks:
    - debug: var=ansible_play_hosts
