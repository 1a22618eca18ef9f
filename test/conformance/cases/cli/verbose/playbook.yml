- hosts: web1
  gather_facts: false
  tasks:
    - debug: msg=shown verbosity=1
    - debug: msg=hidden verbosity=2
    - set_fact: a={{ item }}
      loop: [1, 2]
      when: item > 1
    - debug: var=item
      loop: [a]
      loop_control: {index_var: index, extended: true}
    - debug: var=a
      until: true
      failed_when: false
