- hosts: localhost
  gather_facts: false
  vars:
    who: the play
    candidates: ["{{ nope }}.yml", absent.yml, plain.yml]
  roles: [app]
