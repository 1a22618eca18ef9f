# Only the hosts whose `when` holds wait, each with its own prompt. Without an answer they go on after five minutes.
- name: Drain some hosts and wait for a person
  hosts: web
  gather_facts: false
  vars:
    draining: [web2, web4]

  tasks:
    - name: Stop sending traffic
      debug:
        msg: "draining {{ inventory_hostname }}"
      when: inventory_hostname in draining

    - name: Confirm that traffic has drained
      pause:
        prompt: "Has traffic left {{ inventory_hostname }}?"
        deadline: 300
        on_deadline: continue
      when: inventory_hostname in draining
      register: confirmation

    - name: Let connections close
      wait_for:
        timeout: 2
      when: inventory_hostname in draining

    - name: Report
      debug:
        msg: "{{ 'never waited' if confirmation is skipped else 'waited; note: ' ~ confirmation.user_input }}"
