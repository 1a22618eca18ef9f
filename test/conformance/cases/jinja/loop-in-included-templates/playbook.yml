- hosts: web1
  gather_facts: false
  tasks:
    - template: {src: outer.j2, dest: out/result}
