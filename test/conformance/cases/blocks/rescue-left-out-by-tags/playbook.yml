- hosts: web1
  gather_facts: false
  tasks:
    - block: [{ fail: {}, tags: chosen }]
      rescue: [debug: {}]
    - { debug: {}, tags: chosen }
