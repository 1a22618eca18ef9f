- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - debug: {msg: "{{ ports | take(0) }} then {{ ports | take(0) }}"}
    - debug: {msg: "{{ site | take('owner') }} leaves {{ site }}"}
    - debug: {msg: "{% set own = [1, 2] %}{{ own | take(0) }} leaves {{ own }}"}
    - debug: {msg: "still {{ ports }} and {{ site }}"}
    - debug: {msg: "{% set seen = [] %}{% set _ = seen.append(hostvars.web2.ports[0]) %}seen {{ seen }}"}
