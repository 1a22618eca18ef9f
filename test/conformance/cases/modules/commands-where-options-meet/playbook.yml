- hosts: web1
  gather_facts: false
  tasks:
    - name: The host's shell runs the text, unless the task names another
      shell: {cmd: 'echo $0', executable: "{{ item or omit }}"}
      loop: ['', /bin/sh]
      vars: {ansible_shell_executable: /bin/bash}
      register: shells
    - debug: {msg: "{{ shells.results | map(attribute='stdout') }}"}
    - name: What a shell sets for itself is not in the environment
      command: echo $IFS ${PPID} $OPTIND $PS4 $HOSTTYPE
      environment: {HOSTTYPE: given}
      register: words
    - debug: {var: words.stdout}
    - name: An empty condition is still one
      command: {cmd: 'true', creates: ''}
      check_mode: true
    - name: A script that is not to run need not exist
      script: {cmd: missing.sh, creates: /, chdir: relative}
    - script: {cmd: missing.sh, removes: /no/such/path}
      check_mode: true
    - script: {cmd: missing.sh, creates: /no/such/path}
      ignore_errors: true
    - wait_for: {search_regex: '(', timeout: 0}
      ignore_errors: true
