- hosts: web1
  gather_facts: false
  tasks:
    - include_tasks: tagged.yml
      loop: [db, web]
      tags: always
    - include_role: {name: part, apply: {tags: "{{ part }}"}}
      loop: [db, web]
      loop_control: {loop_var: part}
      tags: always
    - set_fact: {chosen: web, part: of the host}
      tags: always
    - name: the tags of apply see the host
      include_role: {name: part, apply: {tags: ["{{ chosen }}"]}}
      tags: always
