- hosts: web
  gather_facts: false
  vars: {settings: {play: 1}}
  tasks:
    - vars: {settings: {block: 1}}
      block:
        - debug: {var: settings}
          vars: {settings: {task: 1}}
    - debug:
      register: settings
      changed_when: settings.play is defined
    - name: a group gets the host itself, whoever gets its facts
      group_by: {key: chosen}
      delegate_to: db1
      delegate_facts: true
    - debug: {msg: "{{ groups.chosen | sort }}"}
