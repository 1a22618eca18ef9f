- hosts: web1
  gather_facts: false
  tasks:
    - include_tasks:
        file: step.yml
        apply:
          delegate_to: "{{ item }}"
          when: item != 'web2'
          environment: {WHO: "{{ item }}"}
          notify: Applied
      loop: [db1, web2]
      no_log: false
    - environment: {WHO: block}
      when: gone is undefined
      block:
        - include_tasks: step.yml
        - include_tasks: leave.yml
    - include_tasks: again.yml
      when: again is undefined
      run_once: true
  handlers:
    - name: Applied
      debug: msg=applied
