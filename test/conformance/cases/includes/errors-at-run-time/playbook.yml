- hosts: web1
  gather_facts: false
  tasks:
    - block: [{include_tasks: missing.yml, ignore_errors: true}]
      rescue: [{debug: {msg: rescued}}]
    - block: [{include_role: {name: missing}}]
      rescue: [{debug: {msg: rescued}}]
    - {include_tasks: "{{ nope }}", ignore_errors: true}
    - include_tasks: empty.yml
    - block: [{include_tasks: broken.yml}]
      rescue: [{debug: {msg: not rescued}}]
