- hosts: web1
  gather_facts: false
  tasks:
    - {include: tasks.yml, tags: chosen}
    - include: tasks.yml
    - include: "{{ 'tasks' }}.yml"
    - {include: "{{ 'tasks' }}.yml", tags: chosen}
    - {include: "{{ 'tasks' }}.yml", tags: shunned}
