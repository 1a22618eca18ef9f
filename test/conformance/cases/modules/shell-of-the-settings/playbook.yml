# Only bash expands the braces.
- hosts: web1
  gather_facts: false
  tasks:
    - script: say.sh {a,b} 'c d'
      register: scripted
    - script: {cmd: "say.sh {e,f}", executable: /bin/sh}
      register: interpreted
    - raw: echo {g,h}
      register: bare
    - debug: {msg: "{{ [scripted, interpreted, bare] | map(attribute='stdout') | map('trim') | list }}"}
