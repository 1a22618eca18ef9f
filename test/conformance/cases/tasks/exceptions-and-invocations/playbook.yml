- hosts: web1
  gather_facts: false
  tasks:
    - { fail: { msg: stop }, register: failure, ignore_errors: true }
    - { command: 'false', register: excused, failed_when: false }
    - { stat: { path: '{{ item }}' }, loop: [absent], register: looked }
    - { set_fact: '{{ item }}=1 x_{{ item }}=2', loop: [key] }
    - { command: 'true', environment: '{{ "" }}' }
    - { debug: { msg: own }, module_defaults: { debug: { msg: '{{ nowhere }}' } } }
    - { debug: { msg: here }, delegate_to: '{{ "" }}', ignore_errors: true }
    - debug:
        msg:
          - '{{ failure }}'
          - '{{ excused.failed_when_suppressed_exception }}'
          - '{{ looked.results[0].invocation.module_args }}'
          - '{{ [key, x_key, ansible_current_hosts, ansible_failed_hosts] }}'
    - block:
        - { name: 'Step {{ 1 + 1 }}', fail: { msg: '{{ 3 }}' } }
      rescue:
        - debug: { msg: '{{ [ansible_failed_task.name, ansible_failed_task.args, ansible_failed_task.become] }}' }
