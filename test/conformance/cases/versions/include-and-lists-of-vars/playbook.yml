- hosts: web1
  gather_facts: false
  vars:
    - file: greet.yml
    - who: nobody
  tasks:
    - include: greet.yml who=ann
    - {include: greet.yml, tags: chosen, environment: {TONE: warm}, vars: [{who: bob}]}
    - {include: greet.yml, when: false}
    - {include: "{{ file }} who=cy", environment: {TONE: lost}}
    - {include: "greet.yml who={{ item }}", with_items: [di, ed]}
    - include_tasks: {file: nested.yml}
    - {debug: {var: item}, loop: [1], loop_control: {index_var: n}, changed_when: true, notify: Farewell}
  handlers:
    - include: handlers.yml
