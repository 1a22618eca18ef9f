# Going through a host's variables fails only over those that are used.
- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - debug: {msg: "{{ hostvars.web2 | dict2items | selectattr('key', 'match', 'app_') | items2dict }}"}
    - debug: {msg: "{{ hostvars.web2 | dictsort | selectattr(0, 'match', 'app_') | list }}"}
    - debug: {msg: "{% for name, value in hostvars.web2.items() if name == 'app_next' %}{{ value }}{% endfor %}"}
    - debug: {msg: "{{ hostvars.web2 | dict2items | selectattr('key', 'eq', 'unset') | items2dict }}"}
    - debug: {msg: "{{ hostvars.web2 | dict2items | selectattr('key', 'eq', 'faulty') | list }}"}
    - debug: {msg: "{{ hostvars.web2.faulty | default('none') }}"}
    - debug: {msg: "{{ hostvars.values() | selectattr('faulty', 'undefined') | list }}"}
