- hosts: localhost
  gather_facts: false
  tasks:
    - debug:
        msg: "{{ item }}"
      with_sequence: "end={{ 4 / 2 }}"
