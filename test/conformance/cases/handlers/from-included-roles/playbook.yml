- hosts: web
  gather_facts: false
  tasks:
    - {include_role: {name: app}, vars: {unit: "{{ item }}"}, loop: [a, b]}
    - {name: From outside, debug: {msg: outside}, changed_when: true, notify: topic}
  handlers:
    - {name: Own, debug: {msg: own}, listen: topic}
    - {name: Including, include_tasks: "{{ item }}.yml", loop: [steps], listen: topic}
