- hosts: localhost
  gather_facts: false
  tasks:
    - debug:
        msg: "{{ ({'key': 'words' | vault('password', wrap_object=true)} | to_nice_yaml).startswith('key: !vault') }}"
