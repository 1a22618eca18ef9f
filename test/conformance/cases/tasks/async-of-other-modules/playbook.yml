- hosts: web1
  gather_facts: false
  vars: { ansible_async_dir: "{{ lookup('env', 'TMPDIR') }}/jobs" }
  tasks:
    - { wait_for: { path: '{{ playbook_dir }}/flag', timeout: 60 }, async: 90, poll: 0, register: job }
    - { async_status: { jid: '{{ job.ansible_job_id }}' }, register: early }
    - { file: { path: '{{ playbook_dir }}/flag', state: touch }, async: 60, poll: 1, register: polled }
    - { wait_for: { timeout: 3 } }
    - { async_status: { jid: '{{ job.ansible_job_id }}' }, register: late }
    - { wait_for: { timeout: 30 }, async: 1, poll: 1, register: slow, ignore_errors: true }
    - { copy: { content: text, dest: copied }, async: 10, ignore_errors: true }
    - debug: { msg: '{{ [job.finished, early.finished, polled.finished, late.finished, late.state, slow.msg] }}' }
