- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - debug: {msg: "{{ door.pop('side') }} {{ '!vault' in door | to_yaml }}"}
    - debug: {msg: "{% set seen = [] %}{% set _ = seen.append(words[0]) %}list {{ '!vault' in words | to_yaml }}"}
    - debug: {msg: "list {{ '!vault' in words | to_yaml }}"}
