- hosts: localhost
  gather_facts: false
  tasks:
    - name: Values
      debug:
        msg:
          - "{{ ('10.0.0.0/30' | network) ~ '' }}"
          - "{{ (1 | point).y }}"
          - "{{ 1 | nothing is defined }}"
          - "{{ '10.0.0.0/31' | network | map('string') | list }}"
          - "{{ '2001:db8::/32' | network | string }}"
