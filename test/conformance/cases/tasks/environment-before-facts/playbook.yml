- hosts: web1
  gather_facts: false
  environment: {SEARCHED: "/opt/bin:{{ ansible_env.PATH }}", KEPT: kept}
  tasks:
    - {shell: 'echo "$KEPT ${SEARCHED:-unset}"', register: seen}
    - debug: {msg: "{{ seen.stdout }}"}
    - {command: /bin/true, environment: {OTHER: "{{ absent }}"}, ignore_errors: true}
    - name: A condition on a converted value
      validate_argument_spec:
        argument_spec: {tls: {type: dict, options: {enabled: {type: bool}, key: {}}, required_if: [[enabled, true, [key]]]}}
        provided_arguments: {tls: {enabled: "yes"}}
      ignore_errors: true
