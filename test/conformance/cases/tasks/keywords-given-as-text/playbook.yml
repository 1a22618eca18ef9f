- hosts: web
  gather_facts: false
  vars: {off_text: "no"}
  tasks:
    - {name: Text makes run_once hold, set_fact: {mine: 1}, run_once: "{{ off_text }}"}
    - {name: So does quoted text, debug: {}, run_once: "false"}
    - {name: A boolean does not, debug: {msg: "{{ mine is defined }}"}, run_once: "{{ off_text | bool }}"}
- hosts: web1
  gather_facts: false
  tasks:
    - block:
        - {name: An error in when is ignored, debug: {}, when: nope.rc == 0}
        - {name: So is one in an item's when, debug: {}, when: nope.rc == item, loop: [1]}
        - {name: And one in the list, debug: {}, loop: "{{ nope.files }}"}
        - {name: But not one in the arguments, debug: {msg: "{{ nope }}"}}
      rescue:
        - debug: {var: ansible_failed_task.name}
      ignore_errors: "{{ ansible_check_mode }}"
    - name: In a loop any template makes delegate_facts hold
      set_fact: {theirs: 1}
      delegate_to: "{{ item }}"
      delegate_facts: "{{ false }}"
      loop: [db1]
    - debug: {msg: "{{ theirs is defined }} {{ hostvars.db1.theirs is defined }}"}
    - {name: The result beats a fact of its name, set_fact: {both: 1}, register: both}
    - debug: {var: both is mapping}
    - {name: raw has no environment, raw: 'echo "is $GIVEN."', environment: {GIVEN: set}, register: r}
    - debug: {var: r.stdout_lines}
    - block:
        - {name: A failure without a message, stat: {path: /nowhere}, failed_when: true}
      rescue:
        - debug: {var: ansible_failed_result.msg is defined}
