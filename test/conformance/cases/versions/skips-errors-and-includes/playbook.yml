- hosts: web
  gather_facts: false
  ignore_errors: true
  tasks:
    - {script: job.sh creates=/etc, until: false, retries: 1, delay: 0}
    - {uri: {url: "http://localhost/"}, check_mode: true, until: false, retries: 1, delay: 0}
    - {command: "true {{ item.a }}", loop: [{a: 1}, {}], register: cut}
    - {command: "true {{ nowhere }}", register: faulty}
    - {pause: {seconds: 0}, register: paused, run_once: true}
    - debug: {msg: "{{ ['item' in cut, 'changed' in cut, 'changed' in faulty, 'stdout_lines' in paused] }}"}
    - include_tasks: {file: once.yml, apply: {vars: {who: "{{ inventory_hostname }}"}}}
    - {debug: {msg: here}, delegate_to: "{{ '' }}"}
