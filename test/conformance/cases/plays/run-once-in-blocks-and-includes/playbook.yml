- hosts: all
  gather_facts: false
  tasks:
    - {include_tasks: inner.yml, run_once: true}
    - {name: Who has it, debug: {msg: "{{ inner | default('nobody') }}"}}
    - {import_tasks: inner.yml, run_once: true}
    - {name: Who has it now, debug: {msg: "{{ inner }}"}}
    - block:
        - {name: Fails once, fail: {msg: once}, run_once: true, register: broke}
      rescue:
        - {name: All rescue, debug: {msg: "{{ [broke.msg, ansible_failed_result.msg] }}"}}
    - {name: Ignored once, fail: {}, run_once: true, ignore_errors: true}
    - {name: Looped once, set_fact: {total: "{{ total | default(0) + item }}"}, loop: [1, 2], run_once: "{{ true }}"}
    - {name: Delegated once, set_fact: {gift: 1}, run_once: true, delegate_to: db1, delegate_facts: true}
    - {include_vars: {file: extra.yml}, run_once: true}
    - {name: End, debug: {msg: "{{ [total, gift is defined, extra | default('none')] }}"}}
