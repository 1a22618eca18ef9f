- hosts: web
  gather_facts: false
  tasks:
    - {name: Change, debug: {msg: change}, changed_when: true, notify: [second, once, templated]}
    - meta: flush_handlers
    - {name: Between, debug: {msg: between}}
    - block:
        - {name: Notify, debug: {msg: notify}, changed_when: true, notify: twice}
        - {name: Break, fail: {}}
      rescue:
        - meta: flush_handlers
      always:
        - {name: Always, debug: {msg: always}, changed_when: true, notify: in block}
  handlers:
    - {name: first, debug: {msg: first}}
    - {name: second, debug: {msg: second}, changed_when: true, notify: first}
    - {name: once, debug: {msg: once}, run_once: true}
    - {name: twice, debug: {msg: old}}
    - {name: twice, debug: {msg: new}}
    - {name: "{{ 'templ' ~ 'ated' }}", meta: noop}
    - block:
        - {name: in block, debug: {msg: in block}}
      when: inventory_hostname == 'web2'
- hosts: web
  gather_facts: false
  force_handlers: true
  tasks:
    - {name: Change, debug: {msg: change}, changed_when: true, notify: [breaks, after]}
  post_tasks:
    - {name: Post, debug: {msg: post}}
  handlers:
    - {name: breaks, fail: {}, when: inventory_hostname == 'web1'}
    - {name: after, debug: {msg: after}}
