# This project is wrong on purpose: host_vars lies inside group_vars/edge, so every router gets router2's values.
- name: Show what each router would be given
  hosts: edge
  gather_facts: false

  tasks:
    - name: Show the VRFs
      debug:
        msg: "{{ inventory_hostname }} gets {{ vrfs | join(', ') }}"
