- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - {name: Raised, gives_up: {loudly: true}, failed_when: false}
    - {name: Not retried, gives_up: {loudly: true}, register: r, until: r is succeeded, retries: 1, delay: 0}
    - {name: Returned, gives_up: {}, failed_when: false}
