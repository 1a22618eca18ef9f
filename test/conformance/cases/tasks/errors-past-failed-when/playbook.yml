- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - {name: Missing template, template: {src: absent.j2, dest: out/a}, failed_when: false}
    - {name: Faulty template, template: {src: faulty.j2, dest: out/a}, failed_when: false}
    - {name: Not retried, template: {src: faulty.j2, dest: out/a}, register: r, until: r is succeeded, retries: 1, delay: 0}
    - {name: Missing file, copy: {src: absent, dest: out/a}, failed_when: false}
    - {name: Missing on the host, copy: {src: absent, dest: out/a, remote_src: true}, failed_when: false}
    - {name: Missing script, script: absent.sh, failed_when: false}
    - {name: Nowhere to unpack, unarchive: {src: faulty.j2, dest: out/absent}, failed_when: false}
    - {name: Misspelt option, debug: {mgs: hello}, failed_when: false}
    - {name: Bad name, set_fact: {a-b: 1}, failed_when: false}
    - {name: Missing variables, include_vars: absent.yml, failed_when: false}
    - {name: Refused arguments, validate_argument_spec: {argument_spec: {port: {required: true}}}, failed_when: false}
